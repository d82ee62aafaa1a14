// The commands that make up for what cuFFT leaves undone, which the CPU back end never needs.
#pragma once

#include "command/spectrum.h"

void run_scale(const Scale *scale);
void run_hermitian(const Hermitian *job);
