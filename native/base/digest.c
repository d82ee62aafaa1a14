#include "base/digest.h"

#include <string.h>

#include "base/random.h"

static void digest_mix(Digest *digest, uint64_t word) {
  digest->words[0] = random_bits(digest->words[0], word);
  digest->words[1] = random_bits(digest->words[1] ^ word, digest->words[0]);
}

void digest_add(Digest *digest, const void *bytes, size_t size) {
  for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
    uint64_t word = 0;
    memcpy(&word, (const char *)bytes + done, (size_t)min64(sizeof word, (int64_t)(size - done)));
    digest_mix(digest, word);
  }
  digest_mix(digest, size);
}

void digest_add_text(Digest *digest, const char *text) {
  digest_add(digest, text, strlen(text));
}
