// The names that differ between systems.
#pragma once

#ifdef _WIN32
#include "os/windows/names.h"
#else
#include "os/linux/names.h"
#endif
