#include "cuda/fusion/block_plan.h"

#include "cuda/kernels/geometry.h"

#define MAX_HELD 16
#define MAX_THREADS 1024
#define REGISTERS_PER_MULTIPROCESSOR 65536
// With fewer elements a GPU is mostly idle, and the time is that of one thread's work.
#define FEW_ELEMENTS (1 << 17)
#define ENOUGH_BLOCKS 256
#define FEW_THREADS 20000
#define MAX_REGISTERS 255
#define BYTES_AHEAD 128
#define MUCH_KEPT 256
#define MAX_UNROLLED_INSTRUCTIONS 48
// A register holds four bytes, and a quarter more are spare. Tuned on the row `turbulence:2048`.
#define REGISTERS_PER_KEPT_BYTE (1.25 / 4)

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

int64_t run_bytes(const BlockPlan *plan, const Lines *lines) {
  if (lines->inner == 1) return plan->core / plan->held * cell_bytes(lines);
  return min64(plan->width, lines->inner) * LINE_BYTES / columns_in(lines, LINE_BYTES);
}

int registers_allowed(const BlockPlan *plan) {
  return (int)min64(
      REGISTERS_PER_MULTIPROCESSOR / (plan->least_blocks * round_up(plan->threads, WARP)),
      MAX_REGISTERS);
}

// In trips through shared memory.
static double cost_of(const BlockPlan *plan, const Lines *lines, int wanted) {
  double cost = plan->passes + fabs(log2((double)plan->held / wanted)) * 1.5;
  for (int pass = 1; pass < plan->passes; pass++) {
    if (plan->held % plan->radices[pass] != 0) cost += pass == plan->passes - 1 ? 1.3 : 0.3;
  }
  // Each halving of a row's run below two sectors wastes more of memory's work.
  return cost +
         (lines->inner > 1
              ? 0
              : 3 * fmax(ceil(log2(2.0 * SECTOR_BYTES / (double)run_bytes(plan, lines))), 0));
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
  int held = size > MIB && fusion->count <= MAX_UNROLLED_INSTRUCTIONS ? 4 : 1;
  return (BlockPlan){.core = size,
                     .held = held,
                     .width = BLOCK_THREADS,
                     .threads = BLOCK_THREADS,
                     .least_blocks = 1,
                     .bytes_ahead = BYTES_AHEAD / 2,
                     .blocks = divide_up(divide_up(size, held), BLOCK_THREADS)};
}

// Transforms alone follow one another, but maps between several of them hold their lines.
static bool has_high_register_pressure(const Fusion *fusion) {
  return fusion->most_transforms > 2;
}

static bool has_pressed_columns(const Fusion *fusion) {
  return has_high_register_pressure(fusion) && fusion->lines.inner > 1;
}

static int wanted_held(const Fusion *fusion) {
  const Lines *lines = &fusion->lines;
  if (side_size(lines, SIDE_SIGNAL) <= FEW_ELEMENTS)
    return core_length(lines) < (has_pressed_columns(fusion) ? 1024 : 512) ? 4 : 8;
  return has_high_register_pressure(fusion) ? 8 : MAX_HELD;
}

static int bytes_kept(const Fusion *fusion, const Placement *places, const BlockPlan *plan) {
  int64_t kept[MAX_FUSED_TRANSFORMS] = {0};
  int64_t most = 0;
  for (int i = 0; i < fusion->count; i++) {
    int64_t slots =
        divide_up(side_length(&fusion->lines, (Side)places[i].side), plan->core / plan->held);
    for (int stage = places[i].stage; stage < places[i].last_stage; stage++)
      most =
          max64(most, kept[stage] += slots * dtype_bytes((DType)fusion->instructions[i].precision));
  }
  return (int)most;
}

static bool counts_blocks(const Fusion *fusion, const Placement *places) {
  bool changes[MAX_FUSED_INSTRUCTIONS];
  bool counts = false;
  for (int i = 0; i < fusion->count; i++) {
    const Instruction *at = &fusion->instructions[i];
    changes[i] = at->op == OP_LOAD && places[i].side == SIDE_UNIFORM &&
                 fusion->parameters[at->number].is_written;
    FOR_EACH_ARGUMENT(k, at) changes[i] |= changes[at->arguments[k]];
    counts |= changes[i] && places[i].side != SIDE_UNIFORM;
  }
  return counts;
}

// Whether it goes through several arrays, in rows of which a block's part mostly starts and ends
// within a sector.
static bool streams_ragged_rows(const Fusion *fusion) {
  const Lines *lines = &fusion->lines;
  return fusion->transform_count > 2 && lines->family == FAMILY_COMPLEX &&
         lines->inner % columns_in(lines, SECTOR_BYTES) != 0;
}

static int widest_row(const Fusion *fusion) {
  return LINE_BYTES * (streams_ragged_rows(fusion)              ? 4
                       : fusion->lines.family == FAMILY_COMPLEX ? 2
                                                                : 1);
}

// Blocks grow while two still share a multiprocessor, so that one can compute while the other
// waits. But wasting less of the memory's work comes first.
static int least_sharers(const Fusion *fusion, int width) {
  const Lines *lines = &fusion->lines;
  return streams_ragged_rows(fusion) ||
                 (has_high_register_pressure(fusion) && width < columns_in(lines, LINE_BYTES))
             ? 1
             : 2;
}

static BlockPlan widened(BlockPlan plan, const Fusion *fusion, int registers, int shared_bytes) {
  const Lines *lines = &fusion->lines;
  // Few rows are best spread over all multiprocessors.
  bool may_grow = !plan.is_latency_bound || lines->inner > 1;
  for (;;) {
    BlockPlan wider = plan;
    set_width(&wider, lines, 2 * plan.width);
    int sharers = least_sharers(fusion, plan.width);
    bool fills_lines = wider.width <= columns_in(lines, widest_row(fusion)) &&
                       wider.threads * registers <= REGISTERS_PER_MULTIPROCESSOR / sharers &&
                       wider.shared_bytes <= shared_bytes / sharers;
    bool gains = wider.threads <= WARP || (may_grow && wider.blocks >= ENOUGH_BLOCKS &&
                                           (wider.threads <= 4 * WARP || fills_lines));
    if (!gains || !is_within(&wider, lines, shared_bytes)) return plan;
    plan = wider;
  }
}

static int wanted_registers(const Fusion *fusion, const BlockPlan *plan) {
  if (plan->is_latency_bound) return MAX_REGISTERS;
  int kept = plan->bytes_kept;
  int64_t for_transform = plan->held * cell_bytes(&fusion->lines) / 2;
  // Rows that keep much gain more from another block than from spare registers.
  return (int)min64(
      fusion->lines.inner == 1 && kept >= MUCH_KEPT
          ? for_transform + kept / 4
          : clamp64(for_transform + 32, 64, 128) + (int)(kept * REGISTERS_PER_KEPT_BYTE),
      MAX_REGISTERS);
}

BlockPlan plan_blocks(const Fusion *fusion, int shared_bytes) {
  const Lines *lines = &fusion->lines;
  Placement places[MAX_FUSED_INSTRUCTIONS];
  place_instructions(fusion, places);
  BlockPlan plan = lines->family == FAMILY_NONE
                       ? plan_flat(fusion)
                       : narrowest_plan(lines, wanted_held(fusion), shared_bytes);
  plan.counts_blocks = counts_blocks(fusion, places);
  if (lines->family == FAMILY_NONE || !plan.core) return plan;
  plan.bytes_kept = bytes_kept(fusion, places, &plan);
  plan.is_latency_bound = plan.blocks * plan.threads <= FEW_THREADS;
  int registers = wanted_registers(fusion, &plan);
  plan = widened(plan, fusion, registers, shared_bytes);
  plan.least_blocks =
      (int)clamp64(REGISTERS_PER_MULTIPROCESSOR / (round_up(plan.threads, WARP) * registers), 1,
                   min64(shared_bytes / plan.shared_bytes, 16));
  plan.bytes_ahead = plan.is_latency_bound         ? 3 * BYTES_AHEAD
                     : has_pressed_columns(fusion) ? BYTES_AHEAD / 4 * plan.held
                     : plan.bytes_kept < MUCH_KEPT ? BYTES_AHEAD
                                                   : 0;
  return plan;
}
