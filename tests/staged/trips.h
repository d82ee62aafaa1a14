// A cost that needs no GPU: the trips through memory.
#pragma once

#include "command/backend.h"

static inline double cost_in_trips(const Backend *backend, const Command *command) {
  if (command->kind == COMMAND_FFT) return command->fft.pass->rank;
  return command->kind != COMMAND_DCT_TWIDDLES &&
         (command->kind != COMMAND_HERMITIAN || !hermitian_edges_only(&command->hermitian));
}
