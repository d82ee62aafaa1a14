// A module of its own, since a driver that knows no conditional graphs could not load it.
#include "command/loop.h"

#if CUDART_VERSION >= 12030
extern "C" __global__ void test_loop(Loop *loop, cudaGraphConditionalHandle condition) {
  cudaGraphSetConditional(condition, loop_goes_on(loop, element_load(loop->flag, loop->dtype, 0)));
}
#endif
