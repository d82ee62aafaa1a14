#include "formula/prune.h"

#include <string.h>

#include "os/memory.h"

static void drop_unused(Program *program) {
  int16_t places[MAX_INSTRUCTIONS] = {0};
  for (int i = program->count - 1; i >= 0; i--) {
    const Instruction *instruction = &program->instructions[i];
    if (instruction_writes(instruction)) places[i] = 1;
    for (int k = 0; places[i] && k < MAX_ARGUMENTS; k++) {
      if (instruction->arguments[k] != NO_VALUE) places[instruction->arguments[k]] = 1;
    }
  }
  int16_t kept = 0;
  for (int i = 0; i < program->count; i++) {
    if (!places[i]) continue;
    Instruction instruction = program->instructions[i];
    for (int k = 0; k < MAX_ARGUMENTS; k++) {
      if (instruction.arguments[k] != NO_VALUE)
        instruction.arguments[k] = places[instruction.arguments[k]];
    }
    places[i] = kept;
    program->instructions[kept++] = instruction;
  }
  program->count = kept;
}

static bool reads_results(const Program *program) {
  uint64_t read = 0;
  uint64_t reduced_into = 0;
  FOR_EACH_INSTRUCTION(at, program) {
    if (at->op == OP_LOAD && at->phase == PHASE_ELEMENT) read |= (uint64_t)1 << at->number;
    if (at->op == OP_STORE && at->phase == PHASE_FINAL) reduced_into |= (uint64_t)1 << at->number;
  }
  return read & reduced_into;
}

Program *program_prune(Program *program, Error *error) {
  drop_unused(program);
  program->reads_results = reads_results(program);
  Program *compact = allocate_zeroed(program_bytes(program), error);
  return compact ? memcpy(compact, program, program_bytes(program)) : NULL;
}
