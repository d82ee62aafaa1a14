// A node that a later phase needs is an array with an entry for each slot. Any other is a local of
// its phase.
#include "cuda/fusion/fused_source.h"

#include "cuda/source_text.h"

typedef struct {
  Text *out;
  const Fusion *fusion;
  const BlockPlan *plan;
  bool is_held[MAX_FUSED_NODES];
  bool is_wanted[MAX_FUSED_NODES];  // in the phase being written
} Writer;

static const char *side_name(int side) {
  return side == SIDE_SPECTRUM ? "Spectrum" : "Signal";
}

static const char *part_name(const FusedWord *word, int part) {
  return !dtype_is_complex((DType)word->dtype) ? "" : part ? ".y" : ".x";
}

// A looping kernel keeps it in registers from one replay to the next.
static bool is_carried(const Fusion *fusion, int word) {
  return fusion->loops && fusion->words[word].is_read && fusion->words[word].is_written;
}

static int input_side(const Fusion *fusion, const FusedNode *transform) {
  return fusion->lines.family == FAMILY_REAL && transform->inverse ? SIDE_SPECTRUM : SIDE_SIGNAL;
}

static bool belongs(const Fusion *fusion, const FusedNode *node, int phase, int side) {
  return !node->is_recomputed && node->phase == phase &&
         (node->op == NODE_TRANSFORM ? input_side(fusion, node) : node->side) == side;
}

static void write_arguments_of(const Writer *writer, const FusedNode *node) {
  Text *out = writer->out;
  FOR_EACH_ARGUMENT(k, node)
  WRITE("%sv%d%s", k ? ", " : "", node->arguments[k],
        writer->is_held[node->arguments[k]] ? "[slot]" : "");
}

static void write_own_element(const Writer *writer, const FusedNode *access) {
  Text *out = writer->out;
  const FusedWord *word = &writer->fusion->words[access->word];
  if (word->tiled_columns) {
    WRITE("w%d[line.tiled<%s, %d, %d>(slot)]", access->word, side_name(access->side), word->dtype,
          word->tiled_columns);
  } else {
    WRITE("w%d[line.element<%s>(slot)]", access->word, side_name(access->side));
  }
}

static void write_load(const Writer *writer, const FusedNode *load) {
  Text *out = writer->out;
  if (node_loads_densely(load)) {
    WRITE(is_carried(writer->fusion, load->word) ? "carried%d[slot]" : "loaded%d[slot]",
          load->word);
  } else {
    WRITE("w%d[%s", load->word, load->arguments[0] != NO_VALUE ? "" : "0");
    write_arguments_of(writer, load);
    WRITE("]");
  }
  WRITE("%s", part_name(&writer->fusion->words[load->word], load->part));
}

// The earlier of a sine and a cosine of one angle, which are cheaper together; or NULL.
static const FusedNode *first_of_pair(const Writer *writer, const FusedNode *node) {
  if (node->op != OP_SIN && node->op != OP_COS) return NULL;
  const FusedNode *first = NULL;
  FOR_EACH_NODE(other, writer->fusion) {
    bool pairs = (other->op == OP_SIN || other->op == OP_COS) &&
                 other->arguments[0] == node->arguments[0] && other->precision == node->precision;
    if (!pairs || !writer->is_wanted[other - writer->fusion->nodes]) continue;
    if (first) return first;
    first = other;
  }
  return NULL;
}

static void write_value(const Writer *writer, const FusedNode *node) {
  Text *out = writer->out;
  const Digit *digit = &node->digit;
  const FusedNode *pair = first_of_pair(writer, node);
  if (pair) {
    WRITE("waves%td[%d]", pair - writer->fusion->nodes, node->op == OP_COS);
    return;
  }
  switch (node->op) {
    case OP_CONSTANT:
      write_constant(out, node->constant);
      break;
    case NODE_SCALAR:
      WRITE("w%d", node->word);
      break;
    case OP_LOAD:
      write_load(writer, node);
      break;
    case NODE_DIGIT:
      WRITE("line.digit<%s, %d, %d, %d>(slot) * %d%s", side_name(node->side), digit->first,
            digit->divisor, digit->length, digit->step,
            node->arguments[0] != NO_VALUE ? " + " : "");
      write_arguments_of(writer, node);
      break;
    case OP_MODE:
      WRITE("(int)fft_mode(v%d, %d)", node->arguments[0], digit->length);
      break;
    case NODE_CAST:
      write_arguments_of(writer, node);
      break;
    case NODE_RESULT: {
      Family family = writer->fusion->lines.family;
      WRITE("out%d[slot]%s", node->arguments[0],
            family != FAMILY_COMPLEX && node->side != SIDE_SPECTRUM ? ""
            : node->part                                            ? ".y"
                                                                    : ".x");
      break;
    }
    default:
      WRITE("op_%s<%s>(", operation_name(node->op), cuda_type((DType)node->precision));
      write_arguments_of(writer, node);
      WRITE(")");
  }
}

static void write_statement(const Writer *writer, const FusedNode *node) {
  Text *out = writer->out;
  const Fusion *fusion = writer->fusion;
  int number = (int)(node - fusion->nodes);
  if (node->op == OP_STORE || node->op == NODE_TRANSFORM) {
    if (node->op == NODE_TRANSFORM) {
      WRITE("in%d[slot] = {", number);
    } else if (is_carried(fusion, node->word)) {
      WRITE("carried%d[slot] = {", node->word);
    } else {
      WRITE("if (line.exists && is_last) ");
      write_own_element(writer, node);
      WRITE(" = {");
    }
    write_arguments_of(writer, node);
    WRITE("};\n");
    return;
  }
  if (first_of_pair(writer, node) == node) {
    const char *type = cuda_type((DType)node->precision);
    WRITE("%s waves%d[2];\nsincos((%s)", type, number, type);
    write_arguments_of(writer, node);
    WRITE(", waves%d, waves%d + 1);\n", number, number);
  }
  if (!writer->is_held[number])
    WRITE("const %s ", node->op == NODE_DIGIT ? "unsigned" : cuda_type((DType)node->precision));
  WRITE("v%d%s = ", number, writer->is_held[number] ? "[slot]" : "");
  write_value(writer, node);
  WRITE(";\n");
}

// The high bits of the count of replays are zeros, and each phase takes another.
static void write_line(const Writer *writer, int phase) {
  Text *out = writer->out;
  WRITE("const Line line(backwards, %s >> %d);\n", writer->plan->is_sparse ? "0LL" : "left",
        MAX_REPLAY_BITS + phase);
}

static void open_slots(const Writer *writer, int side) {
  Text *out = writer->out;
  WRITE("{ ");
  write_line(writer, 0);
  WRITE("FOR_EACH_SLOT(slot, %s) ", side_name(side));
}

// Gives one load of each array that the phase reads from memory at its own elements.
static int list_loads(const Fusion *fusion, int phase, int side, const FusedNode **loads) {
  bool seen[MAX_FUSED_WORDS] = {false};
  int count = 0;
  FOR_EACH_NODE(node, fusion) {
    if (!node_loads_densely(node) || !belongs(fusion, node, phase, side) || seen[node->word] ||
        is_carried(fusion, node->word))
      continue;
    seen[node->word] = true;
    loads[count++] = node;
  }
  return count;
}

// Loads run some slots ahead, since the compiler moves none across the branch in a division or a
// sine.
static void open_phase(const Writer *writer, int phase, int side) {
  Text *out = writer->out;
  const FusedNode *loads[MAX_FUSED_WORDS];
  int count = list_loads(writer->fusion, phase, side, loads);
  int64_t bytes = 0;
  const char *name = side_name(side);
  WRITE("{ ");
  write_line(writer, phase);
  for (int i = 0; i < count; i++) {
    DType dtype = (DType)writer->fusion->words[loads[i]->word].dtype;
    WRITE("%s loaded%d[%s::SLOTS] = {};\n", cuda_type(dtype), loads[i]->word, name);
    bytes += dtype_bytes(dtype);
  }
  int ahead =
      (int)clamp64(writer->plan->bytes_ahead / max64(bytes, 1), 0, (int64_t)2 * writer->plan->held);
  WRITE("UNROLL for (int turn = 0; turn < %s::SLOTS + %d; turn++) {\n", name, ahead);
  WRITE("if (const int slot = turn; slot < %s::SLOTS && %s::has(line.t, slot)) {\n", name, name);
  for (int i = 0; i < count; i++) {
    WRITE("loaded%d[slot] = ", loads[i]->word);
    write_own_element(writer, loads[i]);
    WRITE(";\n");
  }
  WRITE("}\nif (const int slot = turn - %d; slot >= 0 && %s::has(line.t, slot)) {\n", ahead, name);
}

static void write_phase(Writer *writer, int phase, int side) {
  Text *out = writer->out;
  const Fusion *fusion = writer->fusion;
  bool *wanted = memset(writer->is_wanted, false, sizeof writer->is_wanted);
  bool any = false;
  for (int i = fusion->node_count - 1; i >= 0; i--) {
    const FusedNode *node = &fusion->nodes[i];
    any |= wanted[i] |= belongs(fusion, node, phase, side);
    FOR_EACH_ARGUMENT(k, node)
    wanted[node->arguments[k]] |= wanted[i] && fusion->nodes[node->arguments[k]].is_recomputed;
  }
  if (!any) return;
  open_phase(writer, phase, side);
  FOR_EACH_NODE(node, fusion) {
    if (wanted[node - fusion->nodes]) write_statement(writer, node);
  }
  WRITE("} } }\n");
}

static void write_transform(const Writer *writer, const FusedNode *node) {
  Text *out = writer->out;
  int number = (int)(node - writer->fusion->nodes);
  Family family = writer->fusion->lines.family;
  if (family == FAMILY_REAL) {
    WRITE("%s out%d[%s::SLOTS];\n{ ", node->inverse ? "Real" : "Complex", number,
          side_name(node->side));
  } else {
    WRITE("auto &out%d = in%d;\n{ ", number, number);
  }
  write_line(writer, node->phase);

  if (family == FAMILY_REAL) {
    WRITE("%s_real(line, in%d, out%d", node->inverse ? "inverse" : "forward", number, number);
  } else if (family == FAMILY_COMPLEX) {
    WRITE("transform_complex<%d>(line, in%d", node->inverse, number);
  } else {
    WRITE("transform_type_%d<%d>(line, in%d, ",
          family == FAMILY_TRIG_4     ? 4
          : family == FAMILY_TRIG_2_3 ? 2 + node->inverse
                                      : 1,
          node->sine, number);
    write_constant(out, node->constant);
  }
  WRITE("); }\n");
}

static void write_replay(Writer *writer) {
  Text *out = writer->out;
  const Fusion *fusion = writer->fusion;
  FOR_EACH_NODE(node, fusion) {
    FOR_EACH_ARGUMENT(k, node) {
      const FusedNode *argument = &fusion->nodes[node->arguments[k]];
      writer->is_held[node->arguments[k]] |=
          !argument->is_recomputed && node->op != NODE_RESULT && argument->phase != node->phase;
    }
  }
  FOR_EACH_NODE(node, fusion) {
    int number = (int)(node - fusion->nodes);
    if (node->op == NODE_TRANSFORM) {
      WRITE("%s in%d[%s::SLOTS] = {};\n", node->arguments[1] == NO_VALUE ? "Real" : "Complex",
            number, side_name(input_side(fusion, node)));
    } else if (writer->is_held[number]) {
      WRITE("%s v%d[%s::SLOTS] = {};\n", cuda_type((DType)node->precision), number,
            side_name(node->side));
    }
  }
  for (int phase = 0; phase <= fusion->transform_count; phase++) {
    write_phase(writer, phase, SIDE_SIGNAL);
    write_phase(writer, phase, SIDE_SPECTRUM);
    FOR_EACH_NODE(node, fusion) {
      if (node->op == NODE_TRANSFORM && node->phase == phase) write_transform(writer, node);
    }
  }
}

static void write_carried(const Writer *writer, bool stores) {
  Text *out = writer->out;
  FOR_EACH_NODE(node, writer->fusion) {
    int word = node->word;
    if (node->op != OP_STORE || !is_carried(writer->fusion, word)) continue;
    if (!stores)
      WRITE("%s carried%d[%s::SLOTS] = {};\n", cuda_type((DType)writer->fusion->words[word].dtype),
            word, side_name(node->side));
    open_slots(writer, node->side);
    WRITE(stores ? "if (line.exists) " : "carried%d[slot] = ", word);
    write_own_element(writer, node);
    WRITE(stores ? " = carried%d[slot]; }\n" : "; }\n", word);
  }
}

static void write_constants(Text *out, const Lines *lines, const BlockPlan *plan) {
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

static void write_head(Text *out, const Fusion *fusion, const BlockPlan *plan) {
  WRITE("extern \"C\" __global__ void __launch_bounds__(%d, %d) fused(int64_t left, bool backwards",
        plan->threads, plan->least_blocks);
  for (int i = 0; i < fusion->word_count; i++) {
    const FusedWord *word = &fusion->words[i];
    if (word->count == 0) {
      WRITE(", double w%d", i);
    } else {
      WRITE(", %s%s *__restrict__ w%d", word->is_written ? "" : "const ",
            cuda_type((DType)word->dtype), i);
    }
  }
  WRITE(") {\n");
  // The branch is never taken, but no load can be moved ahead of it.
  WRITE("await_earlier_kernel();\nif (left < 1) return;\n");
  // This lets the two reals of a pair travel together.
  for (int i = 0; i < fusion->word_count; i++) {
    const FusedWord *word = &fusion->words[i];
    if (word->count > 0 && word->is_aligned_as_complex)
      WRITE("w%d = (decltype(+w%d))__builtin_assume_aligned(w%d, %d);\n", i, i, i,
            (int)dtype_bytes(dtype_complex((DType)word->dtype)));
  }
}

char *fused_source(const Fusion *fusion, const BlockPlan *plan, Error *error) {
  Text text = {0};
  Text *out = &text;
  Writer writer = {.out = out, .fusion = fusion, .plan = plan};
  write_constants(out, &fusion->lines, plan);
  write_head(out, fusion, plan);
  write_carried(&writer, false);
  WRITE("_Pragma(\"unroll 1\") do {\nconst bool is_last = %s;\n",
        fusion->loops ? "left == 1" : "true");
  write_replay(&writer);
  WRITE("} while (%s);\n", fusion->loops ? "--left > 0" : "false");
  write_carried(&writer, true);
  WRITE("}\n");
  return text_finish(&text, error);
}
