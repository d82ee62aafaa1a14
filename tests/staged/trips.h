// Choices that need no GPU, and that small tests reach. The cost is the trips through memory.
#pragma once

#include "command/backend.h"

static inline double cost_in_trips(const Backend *backend, const Command *command) {
  if (command->kind == COMMAND_FFT) return command->fft.pass->rank;
  if (command->kind == COMMAND_FUSED && command->fused.fusion->lines.partner) return 0.5;
  return command->kind != COMMAND_DCT_TWIDDLES &&
         (command->kind != COMMAND_HERMITIAN || !hermitian_edges_only(&command->hermitian));
}

static inline bool often_prefers_tiles(const Backend *backend, const Lines *tiles) {
  return (tiles->rows + tiles->length) % 3 == 0 && tiles->rows * tiles->length <= 1024;
}

static inline int early_first_factor(const Backend *backend, const Lines *lines) {
  int best = 0;
  for (int factor = 4; factor * factor <= lines->length; factor++)
    best = lines->length % factor == 0 ? factor : best;
  return lines->length > 64 || (lines->length > 16 && (lines->outer + lines->inner) % 2 == 0) ? best
                                                                                              : 0;
}
