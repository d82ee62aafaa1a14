#include "formula/instruction.h"

int32_t prune(Instruction *instructions, int32_t count) {
  int16_t places[MAX_INSTRUCTIONS] = {0};
  for (int i = count - 1; i >= 0; i--) {
    if (instruction_writes(&instructions[i])) places[i] = 1;
    if (places[i]) FOR_EACH_ARGUMENT(k, &instructions[i]) places[instructions[i].arguments[k]] = 1;
  }
  int16_t kept = 0;
  for (int i = 0; i < count; i++) {
    if (!places[i]) continue;
    Instruction *moved = &instructions[kept];
    *moved = instructions[i];
    FOR_EACH_ARGUMENT(k, moved) moved->arguments[k] = places[moved->arguments[k]];
    places[i] = kept++;
  }
  return kept;
}
