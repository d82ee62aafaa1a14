#include "command/points/modes.h"
#include "cuda/kernels/walk.cuh"

KERNEL move_modes(const __grid_constant__ Modes job, RowSplit split) {
  for_each_segment(split, [&](Segment segment) {
    ModeSource source = modes_row(&job, segment.row);
    for (int64_t column = segment.first + segment.lane; column < segment.end; column += split.lanes)
      modes_element(&job, segment.row, source, column);
  });
}
