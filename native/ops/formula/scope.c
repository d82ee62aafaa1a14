#include "ops/formula/scope.h"

#include <stdlib.h>
#include <string.h>

#include "formula/vocabulary.h"
#include "os/memory.h"

// Every formula of the scope parses them all.
#define MAX_DEFINED_CHARACTERS 65536

typedef struct Entry {
  const char *name;
  struct Entry *next;
  Bound bound;
  char text[];
} Entry;

struct Scope {
  Device *device;
  atomic_int references;
  Set by_name;
  Entry *entries;
  _Atomic(Definitions *) definitions;
  int64_t footprint;
};

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void grow_footprint(Scope *scope, size_t bytes) {
  scope->footprint += (int64_t)bytes;
  footprint_add(&object_footprint, (int64_t)bytes);
}

Scope *scope_make(Device *device, Error *error) {
  Scope *scope = device_check_open(device, error) ? allocate_zeroed(sizeof *scope, error) : NULL;
  if (!scope) return NULL;
  device_retain(device);
  *scope = (Scope){.device = device, .references = 1, .by_name.compare = compare_names};
  grow_footprint(scope, sizeof *scope);
  return scope;
}

Scope *scope_retain(Scope *scope) {
  if (scope) scope->references++;
  return scope;
}

void scope_release(Scope *scope) {
  if (!scope || --scope->references > 0) return;
  set_clear(&scope->by_name);
  for (Entry *entry = scope->entries, *next; entry; entry = next) {
    next = entry->next;
    array_release(entry->bound.array);
    free(entry);
  }
  for (Definitions *given = scope->definitions, *next; given; given = next) {
    next = given->next;
    free(given->text);
    free(given);
  }
  footprint_remove(&object_footprint, scope->footprint);
  device_release(scope->device);
  free(scope);
}

Device *scope_device(const Scope *scope) {
  return scope->device;
}

static Entry *add_entry(Scope *scope, const char *name, Error *error) {
  size_t bytes = strlen(name) + 1;
  Entry *entry = allocate_zeroed(sizeof *entry + bytes, error);
  if (!entry) return NULL;
  entry->name = memcpy(entry->text, name, bytes);
  if (!set_add(&scope->by_name, entry, error)) {
    free(entry);
    return NULL;
  }
  entry->next = scope->entries;
  scope->entries = entry;
  grow_footprint(scope, sizeof *entry + bytes);
  return entry;
}

bool scope_bind(const Call *call, Scope *scope, const char *name, Bound given) {
  if (!check_bindable(name, given.kind == BOUND_TABLE, call->error)) return false;
  Entry *entry = set_find(&scope->by_name, &name);
  if (!entry) entry = add_entry(scope, name, call->error);
  return entry && bound_replace(call, &entry->bound, name, given);
}

const Bound *scope_find(const Scope *scope, const char *name) {
  const Entry *entry = set_find(&scope->by_name, &name);
  return entry ? &entry->bound : NULL;
}

bool scope_define(const Call *call, Scope *scope, const char *text) {
  _Atomic(Definitions *) *end = &scope->definitions;
  int64_t characters = count_characters(text, text + strlen(text));
  for (Definitions *given; (given = *end); end = &given->next)
    characters += count_characters(given->text, given->text + strlen(given->text));
  if (characters > MAX_DEFINED_CHARACTERS)
    return REFUSE(call->error, "text: a scope's definitions may have at most %d characters in all",
                  MAX_DEFINED_CHARACTERS);
  if (!*text) return true;
  Definitions *made = definitions_parse(scope->definitions, text, call->error);
  if (made) grow_footprint(scope, sizeof *made + strlen(made->text));
  *end = made;
  return made;
}

const Definitions *scope_definitions(const Scope *scope) {
  return scope ? scope->definitions : NULL;
}
