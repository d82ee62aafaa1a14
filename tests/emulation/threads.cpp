#include "threads.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

constexpr unsigned MOST_THREADS = 1024;
constexpr unsigned GUARD_BYTES = 16384;
constexpr size_t STACK_BYTES = (512 << 10) + 320;  // the odd part spreads them over the cache
constexpr unsigned char POISON = 0xFF;             // NaN in either precision

Index3 threadIdx, blockIdx, blockDim, gridDim;
// What kernels declare as extern __shared__.
alignas(64) thread_local unsigned char memory[MOST_SHARED_BYTES + GUARD_BYTES];

namespace {

// swapcontext would make a system call at each switch, so contexts only start the fibres.
using Place = std::array<void *, 5>;

struct Fibre {
  Place place;
  bool exists;
  Index3 index;
};

struct Warp {
  unsigned live, waiting;
  std::array<unsigned long long, WARP_LANES> words;
};

std::array<Fibre, MOST_THREADS> fibres;
std::array<Warp, MOST_THREADS / WARP_LANES> warps;
Place scheduler;
const KernelEntry *running_kernel;
void *const *running_arguments;
unsigned current, live_threads, arrivals, meetings;
std::array<bool, 2> votes;
unsigned long long progress;

[[gnu::noipa]] void jump(Place &to) {
  __builtin_longjmp(to.data(), 1);
}

[[gnu::noipa]] void hop(Place &from, Place &to) {
  if (!__builtin_setjmp(from.data())) jump(to);
}

void yield() {
  hop(fibres[current].place, scheduler);
}

Warp &own_warp() {
  return warps[current / WARP_LANES];
}

void serve() {
  for (;;) {
    running_kernel->run(running_arguments);
    own_warp().live &= ~(1U << own_lane());
    live_threads--;
    progress++;
    yield();
  }
}

[[gnu::noipa]] void start_current() {
  static char *stacks =
      static_cast<char *>(mmap(nullptr, STACK_BYTES * MOST_THREADS, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  static ucontext_t context;
  fibres[current].exists = true;
  getcontext(&context);
  context.uc_stack = {stacks + current * STACK_BYTES, 0, STACK_BYTES};
  makecontext(&context, serve, 0);
  if (!__builtin_setjmp(scheduler.data())) setcontext(&context);
}

void run_warp_until_it_waits(unsigned number) {
  for (unsigned long long before = progress - 1; before != progress && warps[number].live;) {
    before = progress;
    for (unsigned left = warps[number].live; left; left &= left - 1) {
      current = number * WARP_LANES + __builtin_ctz(left);
      threadIdx = fibres[current].index;
      if (fibres[current].exists) {
        hop(scheduler, fibres[current].place);
      } else {
        start_current();
      }
    }
  }
}

void run_block(unsigned threads) {
  unsigned warp_count = (threads + WARP_LANES - 1) / WARP_LANES;
  for (unsigned w = 0; w < warp_count; w++)
    warps[w].live = ~0U >> (WARP_LANES - std::min(WARP_LANES, threads - w * WARP_LANES));
  for (live_threads = threads; live_threads > 0;) {
    unsigned long long before = progress;
    for (unsigned w = 0; w < warp_count; w++) run_warp_until_it_waits(w);
    if (before != progress) continue;
    (void)fputs("emulated GPU: a block's threads wait for each other at different barriers\n",
                stderr);
    abort();
  }
}

}  // namespace

unsigned own_lane() {
  return current % WARP_LANES;
}

unsigned long long *warp_words() {
  return own_warp().words.data();
}

bool meet_block(bool vote) {
  unsigned meeting = meetings;
  votes[meeting % 2] = vote || (arrivals > 0 && votes[meeting % 2]);
  arrivals++;
  progress++;
  while (meetings == meeting && arrivals < live_threads) yield();
  if (meetings == meeting) {
    arrivals = 0;
    meetings++;
  }
  progress++;
  return votes[meeting % 2];
}

void meet_lanes(unsigned mask) {
  Warp &warp = own_warp();
  unsigned own = 1U << own_lane();
  warp.waiting |= own;
  progress++;
  while ((warp.waiting & own) && (mask & warp.live & ~warp.waiting)) yield();
  if (warp.waiting & own) warp.waiting &= ~mask;
  progress++;
}

const char *run_grid(const KernelEntry &kernel, void *const *arguments, unsigned blocks,
                     Index3 shape, unsigned shared_bytes) {
  unsigned threads = shape.x * shape.y * shape.z;
  if (blocks == 0 || threads == 0 || threads > MOST_THREADS || shape.z > 64 ||
      shared_bytes > MOST_SHARED_BYTES)
    return "a launch is beyond a GPU's limits";
  static std::mutex one_at_a_time;
  std::lock_guard<std::mutex> turn(one_at_a_time);
  running_kernel = &kernel;
  running_arguments = arguments;
  gridDim = {blocks, 1, 1};
  blockDim = shape;
  for (unsigned t = 0; t < threads; t++)
    fibres[t].index = {t % shape.x, t / shape.x % shape.y, t / shape.x / shape.y};
  unsigned char *guard = memory + shared_bytes;
  memset(guard, POISON, GUARD_BYTES);
  for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
    memset(memory, POISON, shared_bytes);
    run_block(threads);
  }
  return std::count(guard, guard + GUARD_BYTES, POISON) == GUARD_BYTES
             ? nullptr
             : "a kernel wrote past its shared memory";
}
