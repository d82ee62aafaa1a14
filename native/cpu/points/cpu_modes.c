#include "cpu/cpu_commands.h"

static void modes_range(const void *context, int thread, int64_t begin, int64_t end) {
  const Modes job = *(const Modes *)context;  // a private copy cannot alias the output
  int64_t columns = modes_written(&job, 2);
  for (int64_t row = begin / columns; row * columns < end; row++) {
    ModeSource source = modes_row(&job, row);
    int64_t stop = min64(end - row * columns, columns);
    for (int64_t column = max64(begin - row * columns, 0); column < stop; column++)
      modes_element(&job, row, source, column);
  }
}

void cpu_modes(Workers *workers, const Modes *job) {
  workers_for(workers, modes_rows(job) * modes_written(job, 2), GRAIN, modes_range, job);
}
