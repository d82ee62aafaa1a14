// A value that a later stage needs is an array with an entry for each slot. Any other is a local of
// its stage.
#include "cuda/source/fused_source.h"

#include <string.h>

#include "cuda/source/writer.h"

typedef struct {
  const Fusion *fusion;
  const BlockPlan *plan;
  Placement places[MAX_FUSED_INSTRUCTIONS];
} FusedKernel;

static const char *side_name(Side side) {
  return side == SIDE_SPECTRUM ? "Spectrum" : side == SIDE_SIGNAL ? "Signal" : "Single";
}

static const char *side_of(const FusedKernel *kernel, const Instruction *instruction) {
  return side_name(kernel->places[instruction - kernel->fusion->instructions].side);
}

// It stays in registers from the kernel's start to its end: a single element that is written, or an
// array that one replay leaves for the next.
static bool is_carried(const Fusion *fusion, int number) {
  const KernelParameter *parameter = &fusion->parameters[number];
  return parameter->is_written && (parameter->count == 1 || (fusion->loops && parameter->is_read));
}

static void write_element(Writer *writer, const Instruction *access) {
  const FusedKernel *kernel = writer->kernel;
  const KernelParameter *parameter = &kernel->fusion->parameters[access->number];
  if (parameter->count == 1) {
    WRITE("p%d[0]", access->number);
  } else if (parameter->private_columns) {
    WRITE("p%d[line.tiled<%s, %d, %d>(slot)]", access->number, side_of(kernel, access),
          parameter->dtype, parameter->private_columns);
  } else {
    WRITE("p%d[line.element<%s>(slot)]", access->number, side_of(kernel, access));
  }
}

static void write_access(Writer *writer, const Instruction *at) {
  const Fusion *fusion = ((const FusedKernel *)writer->kernel)->fusion;
  const KernelParameter *parameter = &fusion->parameters[at->number];
  if (at->op == OP_STORE)
    WRITE(is_carried(fusion, at->number) ? "put(" : "if (line.exists && is_last) put(");
  if (is_carried(fusion, at->number)) {
    WRITE("carried%d[%s]", at->number, parameter->count > 1 ? "slot" : "0");
  } else if (at->op == OP_GATHER) {
    WRITE("p%d[v%d]", at->number, at->arguments[0]);
  } else if (at->op == OP_LOAD && parameter->count != 1) {
    WRITE(parameter->count ? "loaded%d[slot]" : "p%d", at->number);
  } else {
    write_element(writer, at);
  }
  if (at->op != OP_STORE) WRITE("%s", part_name(parameter->dtype, at->part));
}

static void write_operand(Writer *writer, const Instruction *at) {
  const FusedKernel *kernel = writer->kernel;
  const Digit *digit = &at->digit;
  if (at->op == OP_TRANSFORM) {
    WRITE("put(in%td[slot]", at - writer->instructions);
  } else if (at->op == OP_RESULT) {
    bool is_real = kernel->fusion->lines.family != FAMILY_COMPLEX &&
                   kernel->places[at - writer->instructions].side != SIDE_SPECTRUM;
    WRITE("out%d[slot]%s", at->arguments[0], part_name(is_real ? FLOAT32 : COMPLEX64, at->part));
  } else if (digit->elements) {
    WRITE("line.%s<%s, %d, %d, %d>(slot) * %d%s", at->op == OP_MODE ? "mode" : "digit",
          side_of(kernel, at), digit->first, digit->divisor, digit->length, digit->step,
          at->arguments[0] == NO_VALUE ? "" : " + ");
    write_arguments(writer, at);
  } else {
    write_access(writer, at);
  }
}

// The last argument is a zero that NVRTC cannot fold, and another one in each stage, so that
// indices and roots are worked out again and not kept in registers.
static void open_block(Writer *writer, int stage) {
  WRITE("{ const Line line(backwards, %s >> %d);\n",
        ((const FusedKernel *)writer->kernel)->plan->is_latency_bound ? "0LL" : "left",
        MAX_REPLAY_BITS + stage);
}

static bool loads_from_memory(const Writer *writer, const Instruction *at) {
  const Fusion *fusion = ((const FusedKernel *)writer->kernel)->fusion;
  if (!writer->is_chosen[at - writer->instructions] || !is_dense_load(fusion, at) ||
      is_carried(fusion, at->number))
    return false;
  // One load serves both parts.
  return at->part == 0 || at == writer->instructions ||
         !writer->is_chosen[at - 1 - writer->instructions] || at[-1].op != OP_LOAD ||
         at[-1].number != at->number;
}

// Loads run some slots ahead, since the compiler moves none across the branch in a division or a
// sine.
static void open_slots(Writer *writer, const char *side) {
  const FusedKernel *kernel = writer->kernel;
  int64_t bytes = 0;
  FOR_EACH_INSTRUCTION(at, writer) {
    if (!loads_from_memory(writer, at)) continue;
    DType dtype = (DType)kernel->fusion->parameters[at->number].dtype;
    WRITE("%s loaded%d[%s::SLOTS] = {};\n", cuda_type(dtype), at->number, side);
    bytes += dtype_bytes(dtype);
  }
  int ahead =
      (int)min64(kernel->plan->bytes_ahead / max64(bytes, 1), (int64_t)2 * kernel->plan->held);
  WRITE("UNROLL for (int turn = 0; turn < %s::SLOTS + %d; turn++) {\n", side, ahead);
  WRITE("if (const int slot = turn; slot < %s::SLOTS && %s::has(line.t, slot)) {\n", side, side);
  FOR_EACH_INSTRUCTION(at, writer) {
    if (!loads_from_memory(writer, at)) continue;
    WRITE("loaded%d[slot] = ", at->number);
    write_element(writer, at);
    WRITE(";\n");
  }
  WRITE("}\nif (const int slot = turn - %d; slot >= 0 && %s::has(line.t, slot)) {\n", ahead, side);
}

static void write_stage(Writer *writer, int stage, Side side) {
  const Placement *places = ((const FusedKernel *)writer->kernel)->places;
  bool *chosen = memset(writer->is_chosen, false, (size_t)writer->count);
  bool any = false;
  for (int i = writer->count - 1; i >= 0; i--) {
    const Instruction *at = &writer->instructions[i];
    any |= chosen[i] |=
        !places[i].is_recomputed && places[i].stage == stage && places[i].side == side;
    FOR_EACH_ARGUMENT(k, at)
    chosen[at->arguments[k]] |= chosen[i] && places[at->arguments[k]].is_recomputed;
  }
  if (!any) return;
  open_block(writer, stage);
  open_slots(writer, side_name(side));
  write_chosen(writer);
  WRITE("} } }\n");
}

static void write_transform(Writer *writer, int number, int stage) {
  const Lines *lines = &((const FusedKernel *)writer->kernel)->fusion->lines;
  const Instruction *transform = &writer->instructions[number];
  bool inverse = transform->part & TRANSFORM_INVERSE;
  if (lines->family == FAMILY_REAL) {
    WRITE("%s out%d[%s::SLOTS];\n", inverse ? "Real" : "Complex", number,
          side_name(transform_side(lines, transform, true)));
  } else {
    WRITE("auto &out%d = in%d;\n", number, number);
  }
  open_block(writer, stage);
  if (lines->family == FAMILY_REAL) {
    WRITE("%s_real(line, in%d, out%d", inverse ? "inverse" : "forward", number, number);
  } else if (lines->family == FAMILY_COMPLEX) {
    WRITE("transform_complex<%d>(line, in%d", inverse, number);
  } else {
    WRITE("transform_type_%d<%d>(line, in%d, ",
          lines->family == FAMILY_TRIG_4     ? 4
          : lines->family == FAMILY_TRIG_2_3 ? 2 + inverse
                                             : 1,
          (transform->part & TRANSFORM_SINE) != 0, number);
    write_constant(writer, transform->constant);
  }
  WRITE("); }\n");
}

static void write_replay(Writer *writer) {
  const FusedKernel *kernel = writer->kernel;
  const Placement *places = kernel->places;
  for (int i = 0; i < writer->count; i++) {
    const Instruction *at = &writer->instructions[i];
    writer->is_held[i] = places[i].last_stage > places[i].stage;
    if (at->op == OP_TRANSFORM)
      WRITE("%s in%d[%s::SLOTS] = {};\n", at->arguments[1] == NO_VALUE ? "Real" : "Complex", i,
            side_of(kernel, at));
    if (writer->is_held[i])
      WRITE("%s v%d[%s::SLOTS] = {};\n", cuda_type(at->precision), i, side_of(kernel, at));
  }
  for (int stage = 0; stage <= kernel->fusion->transform_count; stage++) {
    write_stage(writer, stage, SIDE_SIGNAL);
    write_stage(writer, stage, SIDE_SPECTRUM);
    write_stage(writer, stage, SIDE_UNIFORM);
    for (int i = 0; i < writer->count; i++) {
      if (writer->instructions[i].op == OP_TRANSFORM && places[i].stage == stage)
        write_transform(writer, i, stage);
    }
  }
}

static void write_carried(Writer *writer, bool stores) {
  const FusedKernel *kernel = writer->kernel;
  FOR_EACH_INSTRUCTION(at, writer) {
    if (at->op != OP_STORE || !is_carried(kernel->fusion, at->number)) continue;
    const KernelParameter *parameter = &kernel->fusion->parameters[at->number];
    if (!stores)
      WRITE("%s carried%d[%s::SLOTS] = {};\n", cuda_type(parameter->dtype), at->number,
            side_of(kernel, at));
    if (!stores && !parameter->is_read) continue;
    open_block(writer, 0);
    WRITE("FOR_EACH_SLOT(slot, %s) ", side_of(kernel, at));
    WRITE(!stores                ? "carried%d[slot] = "
          : parameter->count > 1 ? "if (line.exists) "
                                 : "if (stores_singles) ",
          at->number);
    write_element(writer, at);
    WRITE(stores ? " = carried%d[slot]; }\n" : "; }\n", at->number);
  }
}

static void write_constants(Writer *writer, const Lines *lines, const BlockPlan *plan) {
  WRITE("using Real = %s;\nusing Complex = %s;\n", cuda_type(lines->precision),
        cuda_type(dtype_complex(lines->precision)));
  WRITE("constexpr int FAMILY = %d, OUTER = %d, LENGTH = %d, INNER = %d;\n", lines->family,
        lines->outer, lines->length, lines->inner);
  WRITE(
      "constexpr int CORE = %d, HELD = %d, WIDTH = %d, PITCH = %d, PAD_SHIFT = %d, PASSES = %d;\n",
      plan->core, plan->held, plan->width, plan->pitch, plan->pad_shift, plan->passes);
  WRITE("constexpr int radix_of(int pass) { return ");
  for (int pass = 0; pass < plan->passes; pass++)
    WRITE("pass == %d ? %d : ", pass, plan->radices[pass]);
  WRITE("1; }\n#include \"cuda/kernels/fused/%s.cuh\"\n", lines->family == FAMILY_NONE   ? "line"
                                                          : lines->family <= FAMILY_REAL ? "fourier"
                                                                                         : "trig");
}

static void write_head(Writer *writer, const Fusion *fusion, const BlockPlan *plan) {
  WRITE("extern \"C\" __global__ void __launch_bounds__(%d, %d) fused(int64_t left, bool backwards",
        plan->threads, plan->least_blocks);
  for (int i = 0; i < fusion->parameter_count; i++) {
    const KernelParameter *parameter = &fusion->parameters[i];
    WRITE(", %s%s %sp%d", parameter->is_written ? "" : "const ", cuda_type(parameter->dtype),
          parameter->count ? "*__restrict__ " : "", i);
  }
  // The branch is never taken, but no load can be moved ahead of it.
  WRITE(") {\nawait_earlier_kernel();\nif (left < 1) return;\n");
  // This lets the two reals of a pair travel together.
  for (int i = 0; i < fusion->parameter_count; i++) {
    if (fusion->parameters[i].is_aligned_as_complex)
      WRITE("p%d = (decltype(+p%d))__builtin_assume_aligned(p%d, %d);\n", i, i, i,
            (int)dtype_bytes(dtype_complex((DType)fusion->parameters[i].dtype)));
  }
}

char *fused_source(const Fusion *fusion, const BlockPlan *plan, Error *error) {
  FusedKernel kernel = {fusion, .plan = plan};
  Writer *writer =
      &(Writer){{0}, fusion->instructions, fusion->count, write_operand, .kernel = &kernel};
  place_instructions(fusion, kernel.places);
  write_constants(writer, &fusion->lines, plan);
  write_head(writer, fusion, plan);
  write_carried(writer, false);
  WRITE("_Pragma(\"unroll 1\") do {\nconst bool is_last = %s;\n",
        fusion->loops ? "left == 1" : "true");
  write_replay(writer);
  WRITE("} while (%s);\n", fusion->loops ? "--left > 0" : "false");
  WRITE("const bool stores_singles = %s && threadIdx.x == 0;\n",
        plan->counts_blocks ? "is_last_block()" : "blockIdx.x == 0");
  write_carried(writer, true);
  WRITE("}\n");
  return text_finish(&writer->text, error);
}
