#include "cuda/fusion/block_plan.h"

#include "base/fast_size.h"
#include "cuda/kernels/geometry.h"

#define MAX_THREADS 1024
#define REGISTERS_PER_MULTIPROCESSOR 65536
// With fewer elements a GPU is mostly idle, and the time is that of one thread's work.
#define FEW_ELEMENTS (1 << 17)
#define ENOUGH_BLOCKS 256
#define FEW_THREADS 20000
#define MAX_REGISTERS 255
#define BYTES_AHEAD 128
#define MUCH_KEPT 256
#define TALLIED_DOUBLES 256
#define MAX_UNROLLED_INSTRUCTIONS 48
// A register holds four bytes, and a quarter more are spare. Tuned on the row `turbulence:2048`.
#define REGISTERS_PER_KEPT_BYTE (1.25 / 4)

static int64_t cell_bytes(const Lines *lines) {
  return dtype_bytes(dtype_complex(lines->precision));
}

static int team_of(const BlockPlan *plan) {
  return plan->fft.span / plan->fft.held;
}

// The lines that fill this many bytes of a row of memory.
static int columns_in(const Lines *lines, int bytes) {
  if (lines->inner == 1) return 1;
  return (int)(bytes / (lines->family == FAMILY_COMPLEX ? cell_bytes(lines)
                                                        : dtype_bytes(lines->precision)));
}

static void set_width(BlockPlan *plan, const Lines *lines, int64_t count, int width) {
  const Radices *fft = &plan->fft;
  bool collides =
      fft->held % 2 == 0 && (lines->inner == 1 || width * cell_bytes(lines) < LINE_BYTES);
  plan->pad_shift = !collides ? 31 : fft->held == 16 || lines->precision == FLOAT32 ? 4 : 3;
  // With an odd pitch, threads meet different banks both along a tile's rows and down its columns.
  plan->row_pitch = lines->rows ? (core_length(lines) + (lines->family == FAMILY_REAL)) | 1 : 0;
  plan->pitch =
      lines->rows ? lines->rows * plan->row_pitch : fft->span + (fft->span >> plan->pad_shift) + 1;
  plan->width = width;
  plan->threads = width * team_of(plan);
  plan->shared_bytes = (int)((int64_t)plan->pitch * width * cell_bytes(lines));
  plan->blocks = divide_up(count, width);
}

// A thread needs about twice the registers that its elements take.
static bool is_within(const BlockPlan *plan, const Lines *lines, int shared_bytes) {
  return plan->shared_bytes <= shared_bytes && plan->threads <= MAX_THREADS &&
         plan->threads * (plan->fft.held * cell_bytes(lines) / 2) <= REGISTERS_PER_MULTIPROCESSOR;
}

int64_t run_bytes(const BlockPlan *plan, const Lines *lines) {
  if (lines->inner == 1) return team_of(plan) * cell_bytes(lines);
  return min64(plan->width, lines->inner) * LINE_BYTES / columns_in(lines, LINE_BYTES);
}

int registers_allowed(const BlockPlan *plan) {
  return (int)min64(
      REGISTERS_PER_MULTIPROCESSOR / (plan->least_blocks * round_up(plan->threads, WARP)),
      MAX_REGISTERS);
}

// In trips through shared memory.
static double cost_of(const BlockPlan *plan, const Lines *lines, int wanted) {
  double cost =
      trips_through_shared(&plan->fft) + fabs(log2((double)plan->fft.held / wanted)) * 1.5;
  // Each halving of a row's run below two sectors wastes more of memory's work.
  return cost +
         (lines->inner > 1
              ? 0
              : 3 * fmax(ceil(log2(2.0 * SECTOR_BYTES / (double)run_bytes(plan, lines))), 0));
}

// Its core is 0 if none fits.
static BlockPlan narrowest_plan(const Lines *lines, int64_t count, int wanted, int shared_bytes) {
  BlockPlan best = {.fft.held = 1};
  if (side_length(lines, SIDE_SIGNAL) > 2 * MAX_HELD * MAX_THREADS + 1) return best;
  const int span = span_of(lines);
  for (int held = 2; held <= MAX_HELD; held++) {
    if (span % held != 0 || span / held > MAX_THREADS) continue;
    BlockPlan plan = {.fft = radices_for(lines, held)};
    set_width(&plan, lines, count, columns_in(lines, SECTOR_BYTES));
    if (is_within(&plan, lines, shared_bytes) &&
        (!best.fft.core || cost_of(&plan, lines, wanted) < cost_of(&best, lines, wanted)))
      best = plan;
  }
  return best;
}

bool lines_fit(const Lines *lines, int shared_bytes) {
  return lines->family == FAMILY_NONE ||
         narrowest_plan(lines, 1, MAX_HELD, shared_bytes).fft.core > 0;
}

// The order of a sum's terms must not depend on what else the kernel does.
static int held_when_flat(const Fusion *fusion) {
  const int size = fusion->lines.length;
  if (fusion->whole_reductions) return size > 4 * MIB ? 8 : size > 2 * FEW_ELEMENTS ? 4 : 1;
  return size > MIB && fusion->count <= MAX_UNROLLED_INSTRUCTIONS ? 4 : 1;
}

static BlockPlan plan_flat(const Fusion *fusion) {
  const int size = fusion->lines.length;
  const int held = held_when_flat(fusion);
  return (BlockPlan){
      .fft = {size, size, .held = held},
      .shared_bytes = fusion->whole_reductions ? BLOCK_THREADS * 2 * (int)sizeof(double) : 0,
      .width = BLOCK_THREADS,
      .threads = BLOCK_THREADS,
      .least_blocks = 1,
      .admits_next = size <= FEW_ELEMENTS,
      .is_latency_bound = size <= FEW_ELEMENTS,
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
    return span_of(lines) < (has_pressed_columns(fusion) ? 1024 : 512) ? 4 : 8;
  return has_high_register_pressure(fusion) && (lines->precision == FLOAT64 || lines->rows)
             ? 8
             : MAX_HELD;
}

static int bytes_kept(const Fusion *fusion, const Placement *places, const BlockPlan *plan) {
  int slots[SIDE_SPECTRUM + 1];
  for (Side side = SIDE_UNIFORM; side <= SIDE_SPECTRUM; side++)
    slots[side] = (int)divide_up(side_length(&fusion->lines, side), team_of(plan));
  return bytes_held(fusion, places, slots);
}

static bool counts_blocks(const Fusion *fusion, const Placement *places) {
  bool changes[MAX_FUSED_INSTRUCTIONS];
  bool counts = false;
  for (int i = 0; i < fusion->count; i++) {
    const Instruction *at = &fusion->instructions[i];
    const KernelParameter *parameter = &fusion->parameters[at->number];
    changes[i] = (at->op == OP_RAND || (at->op == OP_LOAD && parameter->reach == REACH_SINGLE)) &&
                 parameter->is_written;
    FOR_EACH_ARGUMENT(k, at) changes[i] |= changes[at->arguments[k]];
    counts |= changes[i] && places[i].side != SIDE_UNIFORM;
  }
  return counts;
}

// Whether it goes through several arrays, in rows of which a block's part mostly starts and ends
// within a sector.
static bool streams_ragged_rows(const Fusion *fusion) {
  const Lines *lines = &fusion->lines;
  return fusion->transform_count > 2 && !fusion->whole_reductions &&
         lines->family == FAMILY_COMPLEX && lines->inner % columns_in(lines, SECTOR_BYTES) != 0;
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
    set_width(&wider, lines, active_lines(fusion), 2 * plan.width);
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

static int wanted_registers(const Fusion *fusion, const BlockPlan *plan, int kept) {
  if (plan->is_latency_bound) return MAX_REGISTERS;
  int64_t for_transform = plan->fft.held * cell_bytes(&fusion->lines) / 2;
  // Tuned on the row `split:2002`.
  if (!is_smooth(plan->fft.span, 7) && kept == 0)
    return fusion->lines.precision == FLOAT64 ? 80 : 64;
  // Rows that keep much, and tiles, gain more from another block than from spare registers.
  return (int)min64(
      fusion->lines.inner == 1 && (kept >= MUCH_KEPT || (fusion->lines.rows && kept > 0))
          ? max64(for_transform + kept / 4, 64)
          : clamp64(for_transform + 32, 64, 128) + (int)(kept * REGISTERS_PER_KEPT_BYTE),
      MAX_REGISTERS);
}

int tally_scalars(const KernelParameter *parameter) {
  return parameter->room * dtype_parts((DType)parameter->dtype);
}

// The copies are added up within whole warps.
int tally_shift(const BlockPlan *plan, const KernelParameter *parameter) {
  int shift = 0;
  while (plan->threads % WARP == 0 && 2 << shift <= WARP &&
         tally_scalars(parameter) * (2 << shift) <= TALLIED_DOUBLES)
    shift++;
  return shift;
}

int tally_size(const BlockPlan *plan, const KernelParameter *parameter) {
  return (int)round_up(tally_scalars(parameter) << tally_shift(plan, parameter), WARP);
}

BlockPlan plan_blocks(const Fusion *fusion, int shared_bytes) {
  const Lines *lines = &fusion->lines;
  Placement places[MAX_FUSED_INSTRUCTIONS];
  place_instructions(fusion, places);
  BlockPlan plan = lines->family == FAMILY_NONE ? plan_flat(fusion)
                                                : narrowest_plan(lines, active_lines(fusion),
                                                                 wanted_held(fusion), shared_bytes);
  plan.counts_blocks = counts_blocks(fusion, places);
  if (lines->family == FAMILY_NONE || !plan.fft.core) return plan;
  plan.bytes_kept = bytes_kept(fusion, places, &plan);
  plan.admits_next = plan.blocks * plan.threads <= FEW_THREADS / 2;
  plan.is_latency_bound = plan.blocks * plan.threads <= FEW_THREADS;
  int registers = wanted_registers(fusion, &plan, plan.bytes_kept);
  // The order of a sum's terms follows the width.
  plan = widened(plan, fusion,
                 fusion->whole_reductions ? wanted_registers(fusion, &plan, 0) : registers,
                 shared_bytes);
  // Half a sector is better than spilling a whole line.
  const int64_t own_bytes = plan.fft.held * cell_bytes(lines);
  if (plan.width > 1 && !fusion->whole_reductions && plan.bytes_kept >= own_bytes &&
      plan.threads * own_bytes / 2 >= REGISTERS_PER_MULTIPROCESSOR)
    set_width(&plan, lines, active_lines(fusion), plan.width / 2);
  plan.tallies_from = plan.shared_bytes / (int)sizeof(double);
  FOR_EACH_PARAMETER(parameter, fusion)
  plan.shared_bytes +=
      is_tallied(parameter) ? tally_size(&plan, parameter) * (int)sizeof(double) : 0;
  plan.least_blocks =
      (int)clamp64(REGISTERS_PER_MULTIPROCESSOR / (round_up(plan.threads, WARP) * registers), 1,
                   clamp64(shared_bytes / plan.shared_bytes, 1, 16));
  plan.bytes_ahead = plan.is_latency_bound         ? 3 * BYTES_AHEAD
                     : has_pressed_columns(fusion) ? BYTES_AHEAD / 4 * plan.fft.held
                     : plan.bytes_kept < MUCH_KEPT ? BYTES_AHEAD
                                                   : 0;
  return plan;
}
