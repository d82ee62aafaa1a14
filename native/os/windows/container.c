// Past a job's limit Windows refuses an allocation by itself.
#include "os/container.h"

Container container_find(const char *root) {
  return (Container){.limit = INT64_MAX};
}

int64_t container_used_bytes(const Container *container) {
  return 0;
}
