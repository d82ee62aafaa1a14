#include "cuda/gpu.h"

double gpu_cost(const Backend *backend, const Command *command) {
  if (command->kind == COMMAND_FFT) return command->fft.pass->rank;
  return command->kind != COMMAND_TURNS &&
         (command->kind != COMMAND_HERMITIAN || !hermitian_edges_only(&command->hermitian));
}
