// Compiles generated source. It needs NVRTC, but no GPU.
#pragma once

#include "base/error.h"

// Returns the path of its file.
const char *nvrtc_load(Error *error);
// As its toolkit's 100 * major + minor, or 0 if there is none.
int nvrtc_newest_version(void);

// Machine code for a GPU such as 90, for free(). PTX would be refused by a driver older than NVRTC,
// so only a GPU that NVRTC does not know gets that. It comes from the kernel cache if it can, and
// needs a large stack.
char *nvrtc_compile(const char *source, int architecture, size_t *size, Error *error);
