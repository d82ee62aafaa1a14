// The LIST and TAILQ macros, which standard C lacks.
#pragma once

#include <sys/queue.h>
