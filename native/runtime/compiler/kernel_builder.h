// A fused kernel while it is being made. Each view stands for the instructions that hold its latest
// value, so only its first load and its last store reach memory.
#pragma once

#include "runtime/compiler/draft.h"

typedef struct {
  int16_t re, im;
} Pair;

typedef struct {
  View view;
  Pair value;
  int16_t shared;      // the OP_SHARE of the value, or 0
  const Step *writer;  // NULL if memory needs no store
} Slot;

typedef struct {
  Graph *graph;
  const Draft *draft;  // of all the kernel's steps
  const Step *step;
  Fusion *fusion;
  FusedRun *run;
  Slot slots[MAX_KERNEL_PARAMETERS];
} KernelBuilder;

static inline Instruction kernel_operation(Op op, DType precision, int16_t a, int16_t b) {
  return (Instruction){
      .op = (int16_t)op, .precision = (uint8_t)precision, .arguments = {a, b, NO_VALUE, NO_VALUE}};
}

int16_t kernel_append(KernelBuilder *builder, Instruction instruction);
// An instruction for each of the type's parts.
Pair kernel_append_parts(KernelBuilder *builder, Instruction read, DType dtype);

// Its number in the kernel, or 0 for NULL.
uint8_t kernel_indexing(KernelBuilder *builder, const Indexing *indexing);
int16_t kernel_parameter(KernelBuilder *builder, const View *view);

Pair kernel_load(KernelBuilder *builder, const View *view);
// `value` is where the tape keeps it.
int16_t kernel_scalar(KernelBuilder *builder, const double *value);
void kernel_store(KernelBuilder *builder, const View *view, Pair value);
// Zero for those of so many elements that fall outside.
int16_t kernel_mask(KernelBuilder *builder, int16_t value, int64_t elements, const Indexing *frame);
