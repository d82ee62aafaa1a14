#include "command/command.h"

#define LIST_ACCESSES(KIND, Type, name)    \
  case COMMAND_##KIND:                     \
    name##_accesses(&command->name, list); \
    break;

void command_accesses(const Command *command, Accesses *list) {
  list->count = 0;
  switch (command->kind) { COMMANDS(LIST_ACCESSES) }
}
