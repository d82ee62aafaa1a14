#include "cuda/formula_source.h"
#include "os/files.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// A failed write is noticed once, when the stream is closed.
#define WRITE(...) ((void)fprintf(out, __VA_ARGS__))

static const char *const TYPES[] = {"float", "double", "float2", "double2"};

static const Binding *binding_of(const Program *program, const Instruction *instruction) {
  return &program->signature.bindings[instruction->number];
}

static const char *part_of(const Program *program, const Instruction *load) {
  return !dtype_is_complex((DType)binding_of(program, load)->dtype) ? "" : load->part ? ".y" : ".x";
}

// A bit for each name that is read at the element's own place.
static uint64_t dense_names(const Program *program) {
  uint64_t names = 0;
  for (const Instruction *at = program->instructions; at < program->instructions + program->count;
       at++) {
    if (at->op == OP_LOAD && at->phase == PHASE_ELEMENT && program_is_dense(program, at))
      names |= (uint64_t)1 << at->number;
  }
  return names;
}

int formula_depth(const Program *program) {
  int64_t bytes = 0;
  uint64_t names = dense_names(program);
  for (int name = 0; name < MAX_FORMULA_NAMES; name++) {
    if ((names >> name) & 1) bytes += dtype_bytes((DType)program->signature.bindings[name].dtype);
  }
  // Enough bytes in flight to cover the memory's latency, while the unrolled code stays small.
  return bytes == 0 || program->count > 48 ? 1 : (int)clamp64(64 / bytes, 1, 8);
}

static void write_array(FILE *out, const Program *program, const Instruction *access) {
  WRITE("((%s *)a.names[%d].data)", TYPES[binding_of(program, access)->dtype], access->number);
}

static void write_offset(FILE *out, const Program *program, const Instruction *load) {
  const Signature *signature = &program->signature;
  WRITE("%s at = 0; ", load->shifted ? "int64_t" : "Index");
  for (int axis = 0; axis < signature->rank; axis++) {
    bool varies = (binding_of(program, load)->axes >> axis) & 1;
    if (!load->shifted) {
      if (varies) WRITE("at = at * (Index)a.dims[%d] + c%d; ", axis, axis);
    } else if (varies) {
      WRITE("at = neighbour<(Boundary)%d>(at, (int64_t)c%d + %d, a.dims[%d]); ",
            signature->boundary, axis, load->offsets[axis], axis);
    } else {
      WRITE("at = neighbour<(Boundary)%d>(at, %d, 1); ", signature->boundary, load->offsets[axis]);
    }
  }
}

static void write_load(FILE *out, const Program *program, const Instruction *load) {
  if (!binding_of(program, load)->is_array) {
    WRITE("a.names[%d].value", load->number);
  } else if (load->phase == PHASE_UNIFORM) {
    write_array(out, program, load);
    WRITE("[0]%s", part_of(program, load));
  } else if (program_is_dense(program, load)) {
    WRITE("loaded.n%d%s", load->number, part_of(program, load));
  } else {
    WRITE("[&] { ");
    write_offset(out, program, load);
    WRITE("return at < 0 ? 0 : __ldg(");
    write_array(out, program, load);
    WRITE(" + at)%s; }()", part_of(program, load));
  }
}

#define AS_NAME(name, text, count, expression) #name,

static void write_value(FILE *out, const Program *program, const Instruction *instruction,
                        const char *type) {
  static const char *const names[] = {FORMULA_OPERATIONS(AS_NAME)};
  int number = instruction->number;
  uint64_t bits;
  switch (instruction->op) {
    case OP_CONSTANT:
      memcpy(&bits, &instruction->constant, sizeof bits);
      WRITE("__longlong_as_double(0x%" PRIx64 "ULL)", bits);
      break;
    case OP_LOAD:
      write_load(out, program, instruction);
      break;
    case OP_SIZE:
      WRITE("a.dims[%d]", number);
      break;
    case OP_INDEX:
      WRITE("c%d", number);
      break;
    case OP_MODE:
      WRITE("fft_mode(c%d, a.dims[%d])", number, number);
      break;
    case OP_RAND:
      WRITE("formula_random(stream%d, i, sizeof(Real) == 4)", number);
      break;
    case OP_REDUCE:
      WRITE("partial_result(reduction(%d), partials[%d])", number, number);
      break;
    default:
      WRITE("op_%s<%s>(v%d", names[instruction->op], type, instruction->arguments[0]);
      for (int k = 1; k < 3 && instruction->arguments[k] != NO_VALUE; k++)
        WRITE(", v%d", instruction->arguments[k]);
      WRITE(")");
  }
}

static void write_store(FILE *out, const Program *program, const Instruction *store) {
  DType dtype = (DType)binding_of(program, store)->dtype;
  write_array(out, program, store);
  if (dtype_is_complex(dtype)) {
    WRITE("[i] = make_%s(v%d, v%d);\n", TYPES[dtype], store->arguments[0], store->arguments[1]);
  } else {
    WRITE("[i] = v%d;\n", store->arguments[0]);
  }
}

static void write_phase(FILE *out, const Program *program, Phase phase) {
  for (int i = 0; i < program->count; i++) {
    const Instruction *instruction = &program->instructions[i];
    const char *type = TYPES[program_precision(program, instruction)];
    int number = instruction->number;
    if (phase == PHASE_UNIFORM && instruction->op == OP_RAND) {
      WRITE("const uint64_t stream%d = formula_stream(a.random, %d);\n", number, number);
    } else if (phase == PHASE_ELEMENT && instruction->op == OP_REDUCE) {
      WRITE(
          "partials[%d] = partial_combine(reduction(%d), partials[%d], partial_of(v%d, "
          "position));\n",
          number, number, number, instruction->arguments[0]);
    } else if (instruction->phase == (int16_t)phase && instruction->op == OP_STORE) {
      write_store(out, program, instruction);
    } else if (instruction->phase == (int16_t)phase) {
      WRITE("const %s v%d = ", type, i);
      write_value(out, program, instruction, type);
      WRITE(";\n");
    }
  }
}

static void write_dense_loads(FILE *out, const Program *program) {
  uint64_t names = dense_names(program);
  WRITE("struct Loaded {\n");
  for (int name = 0; name < MAX_FORMULA_NAMES; name++) {
    if ((names >> name) & 1)
      WRITE("%s n%d;\n", TYPES[program->signature.bindings[name].dtype], name);
  }
  WRITE("};\n__forceinline__ Loaded load(Index i) const { return {\n");
  for (int16_t name = 0; name < MAX_FORMULA_NAMES; name++) {
    if (!((names >> name) & 1)) continue;
    write_array(out, program, &(Instruction){.number = name});
    WRITE("[i],\n");
  }
  WRITE("}; }\n");
}

static void write_class(FILE *out, const Program *program) {
  const Signature *signature = &program->signature;
  WRITE("struct F {\nusing Real = %s;\nusing Index = %s;\n", TYPES[signature->precision],
        signature->wide ? "int64_t" : "uint32_t");
  WRITE("static constexpr int REDUCTIONS = %d, DEPTH = %d;\n", program->reductions,
        formula_depth(program));
  WRITE("const FormulaArguments &a;\n");
  write_phase(out, program, PHASE_UNIFORM);
  WRITE(
      "__forceinline__ F(const FormulaArguments &given) : a(given) {}\nstatic constexpr Reduction "
      "reduction(int r) { return ");
  for (const Instruction *at = program->instructions; at < program->instructions + program->count;
       at++) {
    if (at->op == OP_REDUCE) WRITE("r == %d ? (Reduction)%d : ", at->number, at->part);
  }
  WRITE("REDUCE_SUM; }\n");
  write_dense_loads(out, program);
  WRITE(
      "__forceinline__ void element(Index i, const Loaded &loaded, double position, Partial "
      "*partials) const {\nIndex rest = i;\n");
  for (int axis = signature->rank - 1; axis > 0; axis--) {
    WRITE("const Index c%d = rest %% (Index)a.dims[%d]; rest /= (Index)a.dims[%d];\n", axis, axis,
          axis);
  }
  WRITE("const Index c0 = rest;\n");
  write_phase(out, program, PHASE_ELEMENT);
  WRITE("}\n__forceinline__ void finish(int64_t i, const Partial *partials) const {\n");
  write_phase(out, program, PHASE_FINAL);
  WRITE("}\n};\n");
}

static int names_used(const Program *program) {
  int count = 1;
  for (const Instruction *at = program->instructions; at < program->instructions + program->count;
       at++) {
    if ((at->op == OP_LOAD || at->op == OP_STORE) && at->number >= count) count = at->number + 1;
  }
  return count;
}

char *formula_source(const Program *program, Error *error) {
  TextWriter writer;
  if (!text_open(&writer, error)) return NULL;
  FILE *out = writer.stream;
  WRITE("#define MAX_FORMULA_NAMES %d\n", names_used(program));
  WRITE("#define FORMULA_THREADS %d\n#include \"cuda/kernels/formula.cuh\"\n", FORMULA_THREADS);
  write_class(out, program);
  for (int i = 0; i < 2; i++) {
    const char *kernel = i ? "finish" : "elements";
    WRITE(
        "extern \"C\" __global__ void __launch_bounds__(FORMULA_THREADS) %s(const "
        "__grid_constant__ FormulaArguments a) { run_%s<F>(a); }\n",
        kernel, kernel);
  }
  return text_close(&writer, error);
}
