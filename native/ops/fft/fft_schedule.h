// Breaks a transform over any axes into passes that a back end can run.
#pragma once

#include "ops/fft/fft_spec.h"
#include "runtime/call.h"

typedef enum {
  STEP_DIRECT,
  STEP_TRANSPOSED,  // transposed so that the transformed axes come last, and back
  STEP_CONVERT,     // a real transform of length 1
} StepMethod;

typedef struct {
  FftPass pass;  // as the data lies; the plan's pass may differ
  StepMethod method;
  // The outer indices go through `piece` at a time, and the rest has a plan of its own.
  int64_t piece;
  const Plan *plan, *rest_plan;
} FftStep;

typedef struct {
  Backend *backend;
  FftSpec spec;
  bool inverse;
  double scale;
  DType precision;
  int step_count;
  FftStep steps[MAX_RANK];  // in forward order: a real step comes first
  void *work;
  void *spectrum;  // keeps a real inverse off its input
  void *aligned;   // stands in for real data that cuFFT would refuse
  void *transposed_real, *transposed_complex;
} FftSchedule;

typedef struct {
  DType precision;
  bool inverse;
  double scale;
  bool may_destroy_input;
  bool real_is_aligned;  // known to start on a complex element's boundary
} FftOptions;

// Whether one axis is transposed into rows and back. A caller with passes of its own around the
// transform can do that for less.
bool fft_transposes(Backend *backend, const FftSpec *spec, DType precision);
// The schedule is good until the call ends, for any number of executions.
bool fft_schedule(Call *call, const FftSpec *spec, FftOptions options, FftSchedule *schedule);
bool fft_execute(const FftSchedule *schedule, void *in, void *out, Error *error);
