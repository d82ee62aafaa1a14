// A back end that computes on the CPU and is as unforgiving as a GPU, so that a machine with no GPU
// can test the layers above it. It has memory of its own and only cuFFT's abilities, and its queued
// work runs as late as it can: a missing `follow` or `wait` gives a wrong result.
#pragma once

#include "command/backend.h"

Backend *staged_backend_open(Error *error);
