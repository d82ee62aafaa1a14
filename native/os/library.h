// Shared libraries. NVIDIA's are opened at run time, so that this one loads where they are absent.
#pragma once

#include "base/error.h"
#include "os/names.h"

typedef struct {
  const char *name;
  void *pointer;  // to the function pointer that gets its address
} LibraryFunction;

// Opens a library and finds its functions, whose list ends with a NULL name. On failure it gives
// NULL, with the loader's reason in `error`. That starts with a bare name only if no file has it.
void *library_open(const char *file, const LibraryFunction *functions, Error *error);
bool library_find_functions(void *library, const LibraryFunction *functions);
void library_close(void *library);

// Links are followed, since the file's own name tells its release. The text is never freed.
const char *library_path(void *library);
// That of the library that holds this code, which stays loaded from then on.
const char *library_own_path(void);

// Builds a file that is on the assembler's include path into this library, as an array of chars.
#define EMBED_FILE(name, file)                                                                  \
  __asm__(CONSTANTS_SECTION ".balign 16\n" #name ":\n.incbin \"" file "\"\n" PREVIOUS_SECTION); \
  extern const char(name)[] __attribute__((visibility("hidden")))
