// Transforms one long, contiguous line.
//
// A smooth length is split into rows and columns (the four-step algorithm), which gives the kernels
// many short lines to fill their lanes with. Any other length becomes a convolution of smooth
// length (Bluestein's algorithm).
#pragma once

#include "cpu/fft/tables.h"
#include "cpu/fft/team.h"

typedef struct LineFft LineFft;

const LineFft *line_fft_make(Tables *tables, int64_t length);
ScratchSize line_fft_scratch(const LineFft *fft);
// `from` may equal `to`.
void line_fft_run(const LineFft *fft, Team team, const char *from, char *to, Finish finish);
