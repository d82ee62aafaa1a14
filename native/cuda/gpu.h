// What the files of the GPU back end share.
#pragma once

#include <cuda_runtime_api.h>

#include "command/backend.h"
#include "os/large_stack.h"
#include "os/thread.h"

struct Stream {
  cudaStream_t stream;
  cudaEvent_t event;
};

// A graph in which each node follows the one before.
typedef struct {
  cudaGraph_t graph;
  cudaGraphNode_t last;
} GraphChain;

// The first arguments of any CUDA function that adds a node.
#define NEXT_IN_CHAIN(chain) \
  &(chain)->last, (chain)->graph, &(cudaGraphNode_t){(chain)->last}, (chain)->last != NULL

typedef struct {
  Backend base;
  GraphChain *chain;  // if set, work goes there and not onto the queue
  Stream main;
  Stream capture;
  Semaphore queue_released;
  int multiprocessors, architecture;
  bool products_run_backwards;
} Gpu;

static inline cudaStream_t gpu_queue(const Backend *backend) {
  return ((const Gpu *)backend)->main.stream;
}

// `doing` completes "CUDA failed while ...".
bool gpu_check(cudaError_t result, const char *doing, Error *error);
// The driver and the runtime number their errors alike.
static inline bool gpu_check_driver(unsigned result, const char *doing, Error *error) {
  return gpu_check((cudaError_t)result, doing, error);
}
bool gpu_error_is_fatal(cudaError_t result);
// Fails once any call has met an error that lasts until the process ends.
bool gpu_check_alive(Error *error);

bool gpu_plan_fft(Backend *backend, const FftPass *pass, BackendPlan *made, Error *error);

bool gpu_run_fft(Backend *backend, const FftRun *run, Error *error);

bool gpu_plan_formula(Backend *backend, const Program *program, BackendPlan *made, Error *error);
bool gpu_run_formula(Backend *backend, const FormulaRun *run, Error *error);

void *gpu_capture(Backend *backend, const Command *commands, int64_t count, Error *error);
bool gpu_replay(Backend *backend, void *graph, Error *error);
void gpu_destroy_graph(Backend *backend, void *graph);

bool gpu_enter(void *context, ThreadState *saved, Error *error);
void gpu_leave(ThreadState saved);
// Also waits, before freeing what queued work may use. The next call reports any failure.
bool gpu_enter_idle(Backend *backend, ThreadState *saved);
bool gpu_on_large_stack(const Backend *backend, Task task, void *context, Error *error);

// Commands
bool gpu_fill(Backend *backend, const Fill *fill, Error *error);
bool gpu_remap(Backend *backend, const Remap *remap, Error *error);
bool gpu_take(Backend *backend, const Take *take, Error *error);
bool gpu_reseed(Backend *backend, const Reseed *job, Error *error);
bool gpu_stencil(Backend *backend, const Stencil *stencil, Error *error);
bool gpu_fold(Backend *backend, const Fold *fold, Error *error);
bool gpu_lookup(Backend *backend, const Lookup *lookup, Error *error);
bool gpu_range_check(Backend *backend, const RangeCheck *check, Error *error);
bool gpu_product(Backend *backend, const Product *product, Error *error);
bool gpu_power_step(Backend *backend, const PowerStep *step, Error *error);
bool gpu_scale(Backend *backend, DType precision, void *complex, int64_t count, double scale,
               Error *error);
// Scales the half spectra of `pass` and drops the part that is not Hermitian. `from` may be `to`.
bool gpu_make_hermitian(Backend *backend, const FftPass *pass, const void *from, void *to,
                        double scale, Error *error);
