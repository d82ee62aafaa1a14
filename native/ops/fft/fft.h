// Fourier transforms of operands.
#pragma once

#include "ops/fft/fft_spec.h"
#include "runtime/transfer/operand.h"

// Begins a call for one transform: on a side queue if that would be over sooner.
bool fft_begin_call(Call *call, Device *device, const FftSpec *spec, const Operand *in,
                    const Operand *out, Error *error);

// `flags` are FftFlags.
bool fft_run(Call *call, const FftSpec *spec, unsigned flags, Operand *in, Operand *out);
