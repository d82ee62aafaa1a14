// Fourier transforms of operands.
#pragma once

#include "ops/fft/fft_spec.h"
#include "runtime/transfer/operand.h"

// The values are those of the Java constants.
typedef enum {
  FFT_INVERSE = 1,
  // A real inverse may overwrite its input.
  FFT_DESTROY_INPUT = 2,
  // A real transform in place: both operands are the spectrum's memory, in which the real data
  // lies with its halved axis padded to 2 (n/2 + 1) entries.
  FFT_PADDED = 4,
} FftFlags;

bool fft_run(Device *device, const FftSpec *spec, unsigned flags, Operand *in, Operand *out,
             Error *error);
