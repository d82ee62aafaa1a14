#include "command/backend.h"

bool backend_copy(Backend *backend, void *to, const void *from, int64_t bytes, Error *error) {
  return backend_run(backend, &(Command){COMMAND_FILL, .fill = {to, from, bytes, 0}}, error);
}

bool backend_fill(Backend *backend, void *to, int byte, int64_t bytes, Error *error) {
  return backend_run(backend, &(Command){COMMAND_FILL, .fill = {to, NULL, bytes, byte}}, error);
}

bool backend_remap(Backend *backend, const Remap *remap, Error *error) {
  Command command = {COMMAND_REMAP, .remap = *remap};
  remap_simplify(&command.remap);
  return backend_run(backend, &command, error);
}
