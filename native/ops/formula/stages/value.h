// Makes single values. After a failure each of these gives NULL, which each of them accepts.
#pragma once

#include "ops/formula/stages/cutter.h"

int compare_values(const void *a, const void *b);
// Gives the equal value, if there is one. Statements and loads are never equal.
Value *add_value(Cutter *cutter, const Node *node, Value value);
Value *constant_value(Cutter *cutter, const Node *node, double constant);
// Arithmetic, which gets its shape and its kind from the arguments.
Value *operation_value(Cutter *cutter, const Node *node, Op op,
                       Value *const arguments[MAX_ARGUMENTS]);

// Gives the value a temporary, unless it has one.
Value *store_value(Cutter *cutter, Value *value);
// A copy in memory, with this shape and type.
Value *copied_value(Cutter *cutter, const Node *node, Value *value, int shape, DType dtype);
// Likewise, but the value itself if it suits.
Value *resident_value(Cutter *cutter, const Node *node, Value *value, int shape, DType dtype);

Buffer *buffer_of(Cutter *cutter, int name, int component);
bool buffers_overlap(const Cutter *cutter, const Buffer *a, const Buffer *b);
Value *load_value(Cutter *cutter, const Node *node, Buffer *buffer);
// Adds a store or an addition, after which what was loaded from that memory is gone.
void write_value(Cutter *cutter, const Node *node, Buffer *buffer, Value statement);
