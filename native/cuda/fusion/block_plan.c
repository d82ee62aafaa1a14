#include "cuda/fusion/block_plan.h"

#include "cuda/kernels/geometry.h"

#define SECTOR_BYTES 32
#define LINE_BYTES 128
#define MAX_HELD 16
#define MAX_THREADS 1024
#define REGISTERS_PER_MULTIPROCESSOR 65536
// With fewer elements a GPU is mostly idle, and the time is that of one thread's work.
#define FEW_ELEMENTS (1 << 17)
#define ENOUGH_BLOCKS 256
#define FEW_THREADS 20000
#define MAX_REGISTERS 255
#define BYTES_AHEAD 128

static int64_t cell_bytes(const Lines *lines) {
  return dtype_bytes(dtype_complex(lines->precision));
}

// The lines that fill this many bytes of a row of memory.
static int columns_in(const Lines *lines, int bytes) {
  if (lines->inner == 1) return 1;
  return (int)(bytes / (lines->family == FAMILY_COMPLEX ? cell_bytes(lines)
                                                        : dtype_bytes(lines->precision)));
}

static int largest_factor(int number, int limit, int dividing) {
  int factor = limit;
  while (number % factor != 0 || dividing % factor != 0) factor--;
  return factor;
}

// The radices that divide `held` go first and last, where they save a trip through shared memory.
static void list_radices(BlockPlan *plan) {
  int ending[MAX_CORE_PASSES];
  int ending_count = 0;
  int rest = plan->core / plan->held;
  plan->radices[plan->passes++] = plan->held;
  for (int radix; (radix = largest_factor(rest, plan->held, plan->held)) > 1; rest /= radix)
    ending[ending_count++] = radix;
  for (int radix; (radix = largest_factor(rest, (int)max64(plan->held, 7), 0)) > 1; rest /= radix)
    plan->radices[plan->passes++] = radix;
  for (int i = 0; i < ending_count; i++) plan->radices[plan->passes++] = ending[i];
}

static void set_width(BlockPlan *plan, const Lines *lines, int width) {
  bool collides =
      plan->held % 2 == 0 && (lines->inner == 1 || width * cell_bytes(lines) < LINE_BYTES);
  plan->pad_shift = !collides ? 31 : plan->held == 16 || lines->precision == FLOAT32 ? 4 : 3;
  plan->pitch = plan->core + (plan->core >> plan->pad_shift) + 1;
  plan->width = width;
  plan->threads = width * (plan->core / plan->held);
  plan->shared_bytes = (int)((int64_t)plan->pitch * width * cell_bytes(lines));
  plan->blocks = divide_up((int64_t)lines->outer * lines->inner, width);
}

// A thread needs about twice the registers that its elements take.
static bool is_within(const BlockPlan *plan, const Lines *lines, int shared_bytes) {
  return plan->shared_bytes <= shared_bytes && plan->threads <= MAX_THREADS &&
         plan->threads * (plan->held * cell_bytes(lines) / 2) <= REGISTERS_PER_MULTIPROCESSOR;
}

// In trips through shared memory.
static double cost_of(const BlockPlan *plan, const Lines *lines, int wanted) {
  double cost = plan->passes + fabs(log2((double)plan->held / wanted)) * 1.5;
  for (int pass = 1; pass < plan->passes; pass++) {
    if (plan->held % plan->radices[pass] != 0) cost += pass == plan->passes - 1 ? 1.3 : 0.3;
  }
  bool splits_sectors =
      lines->inner == 1 && plan->core / plan->held * cell_bytes(lines) < (int64_t)2 * SECTOR_BYTES;
  return splits_sectors ? cost + 3 : cost;
}

// Its core is 0 if none fits.
static BlockPlan narrowest_plan(const Lines *lines, int wanted, int shared_bytes) {
  BlockPlan best = {.held = 1};
  int core = core_length(lines);
  for (int held = 2; held <= MAX_HELD && core <= MAX_HELD * MAX_THREADS; held++) {
    if (core % held != 0 || core / held > MAX_THREADS) continue;
    BlockPlan plan = {.core = core, .held = held};
    list_radices(&plan);
    set_width(&plan, lines, columns_in(lines, SECTOR_BYTES));
    if (is_within(&plan, lines, shared_bytes) &&
        (!best.core || cost_of(&plan, lines, wanted) < cost_of(&best, lines, wanted)))
      best = plan;
  }
  return best;
}

bool lines_fit(const Lines *lines, int shared_bytes) {
  return lines->family == FAMILY_NONE || narrowest_plan(lines, MAX_HELD, shared_bytes).core > 0;
}

static BlockPlan plan_flat(const Fusion *fusion) {
  int size = fusion->lines.length;
  int held = size > MIB && fusion->node_count <= 48 ? 4 : 1;
  return (BlockPlan){.core = size,
                     .held = held,
                     .width = BLOCK_THREADS,
                     .threads = BLOCK_THREADS,
                     .least_blocks = 1,
                     .bytes_ahead = BYTES_AHEAD / 2,
                     .blocks = divide_up(divide_up(size, held), BLOCK_THREADS)};
}

static int wanted_held(const Fusion *fusion) {
  const Lines *lines = &fusion->lines;
  if (side_size(lines, SIDE_SIGNAL) <= FEW_ELEMENTS) return core_length(lines) < 512 ? 4 : 8;
  // Up to 16 times 16 needs only one trip through shared memory.
  return !fusion->is_crowded || (lines->inner > 1 && core_length(lines) <= 256) ? MAX_HELD : 8;
}

// The most that a thread keeps for later while a transform runs.
static int64_t bytes_kept(const Fusion *fusion, const BlockPlan *plan) {
  uint8_t last_use[MAX_FUSED_NODES] = {0};
  FOR_EACH_NODE(node, fusion) {
    FOR_EACH_ARGUMENT(k, node)
    last_use[node->arguments[k]] = (uint8_t)max64(last_use[node->arguments[k]], node->phase);
  }
  int64_t kept[MAX_FUSED_TRANSFORMS] = {0};
  int64_t most = 0;
  FOR_EACH_NODE(node, fusion) {
    int64_t slots =
        divide_up(side_length(&fusion->lines, (Side)node->side), plan->core / plan->held);
    for (int phase = node->phase; !node->is_recomputed && node->op != NODE_TRANSFORM &&
                                  phase < last_use[node - fusion->nodes];
         phase++)
      most = max64(most, kept[phase] += slots * dtype_bytes((DType)node->precision));
  }
  return most;
}

BlockPlan plan_blocks(const Fusion *fusion, int shared_bytes) {
  const Lines *lines = &fusion->lines;
  if (lines->family == FAMILY_NONE) return plan_flat(fusion);
  BlockPlan plan = narrowest_plan(lines, wanted_held(fusion), shared_bytes);
  if (plan.core == 0) return plan;
  plan.is_sparse = plan.blocks * plan.threads <= FEW_THREADS;
  int64_t kept = bytes_kept(fusion, &plan);
  // Of four bytes each: for the transform, and for what is kept with a quarter to spare.
  int registers =
      plan.is_sparse
          ? MAX_REGISTERS
          : (int)clamp64(clamp64(plan.held * cell_bytes(lines) / 2 + 32, 64, 128) + kept * 5 / 16,
                         0, MAX_REGISTERS);
  int row_bytes = lines->family == FAMILY_COMPLEX ? 2 * LINE_BYTES : LINE_BYTES;
  // Blocks grow while two still share a multiprocessor, so that one can compute while the other
  // waits.
  for (;;) {
    BlockPlan wider = plan;
    set_width(&wider, lines, 2 * plan.width);
    bool fills_lines = wider.width <= columns_in(lines, row_bytes) &&
                       wider.threads * registers <= REGISTERS_PER_MULTIPROCESSOR / 2 &&
                       wider.shared_bytes <= shared_bytes / 2;
    bool gains = wider.threads <= WARP ||
                 (wider.blocks >= ENOUGH_BLOCKS && (wider.threads <= 4 * WARP || fills_lines));
    if (!gains || !is_within(&wider, lines, shared_bytes)) break;
    plan = wider;
  }
  plan.least_blocks =
      (int)clamp64(REGISTERS_PER_MULTIPROCESSOR / (round_up(plan.threads, WARP) * registers), 1,
                   min64(shared_bytes / plan.shared_bytes, 16));
  plan.bytes_ahead = plan.is_sparse ? 3 * BYTES_AHEAD : registers < MAX_REGISTERS ? BYTES_AHEAD : 0;
  return plan;
}
