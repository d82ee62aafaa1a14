// Cosine and sine transforms of operands, as scipy.fft defines them.
#pragma once

#include "ops/trig/trig_schedule.h"
#include "runtime/transfer/operand.h"

bool trig_run(Call *call, const TrigSpec *spec, bool inverse, Operand *in, Operand *out);
// Forward transform, product, inverse transform.
bool trig_filter(Call *call, const TrigSpec *spec, const Array *multiplier, Operand *in,
                 Operand *out);
