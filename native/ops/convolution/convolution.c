#include "ops/convolution/convolution.h"

#include <stdlib.h>

#include "ops/arrays/copy.h"
#include "ops/convolution/convolution_sums.h"
#include "os/memory.h"

#define NAME "the convolution"
// A program may try every origin, so the weights that have gone unused the longest make way.
#define MAX_USES 64

typedef struct {
  ConvolutionSpec spec;
  DType dtype;
  ConvolutionDirection direction;
  ConvolutionPlan plan;
  Array *weights;
  int64_t last_run;
} Use;

// The device's lock guards the uses.
struct Convolution {
  Array *kernel;
  List uses;
  int64_t runs;
};

Convolution *convolution_make(Device *device, const ConvolutionSpec *spec, DType kernel_type,
                              Operand *kernel, Error *error) {
  ConvolutionPlan plan;
  if (!convolution_plan(spec, kernel_type, CONVOLVE, device->discrete, &plan, error)) return NULL;
  Convolution *convolution = allocate_zeroed(sizeof *convolution, error);
  if (!convolution) return NULL;
  convolution->kernel = array_copy_of(device, kernel_type, &spec->kernel, kernel, error);
  if (convolution->kernel) return convolution;
  free(convolution);
  return NULL;
}

static void drop_uses(List uses, bool closes) {
  for (int64_t i = 0; i < uses.count; i++) {
    Array *weights = ((Use *)uses.items)[i].weights;
    if (closes) array_close(weights);
    array_release(weights);
  }
  free(uses.items);
}

void convolution_close(Convolution *convolution) {
  array_close(convolution->kernel);
  Call call;
  Error ignored = {0};  // a closed device has freed the weights
  if (!call_begin(&call, convolution->kernel->device, UNRECORDED, &ignored)) return;
  List uses = convolution->uses;
  convolution->uses = (List){0};
  call_end(&call);
  drop_uses(uses, true);
}

void convolution_release(Convolution *convolution) {
  drop_uses(convolution->uses, false);
  array_release(convolution->kernel);
  free(convolution);
}

static bool plan_use(const Convolution *convolution, Use *use, Error *error) {
  const Array *kernel = convolution->kernel;
  return array_check_open(kernel, NAME, error) &&
         convolution_plan(&use->spec, use->dtype, use->direction, kernel->device->discrete,
                          &use->plan, error);
}

bool convolution_out_shape(const Convolution *convolution, const ConvolutionSpec *spec,
                           Shape *shape, Error *error) {
  Use use = {.spec = *spec, .dtype = convolution->kernel->dtype, .direction = CONVOLVE};
  if (!plan_use(convolution, &use, error)) return false;
  *shape = use.plan.out_shape;
  return true;
}

static Use *find_use(const Convolution *convolution, const ConvolutionSpec *spec, DType dtype,
                     ConvolutionDirection direction) {
  for (int64_t i = 0; i < convolution->uses.count; i++) {
    Use *use = (Use *)convolution->uses.items + i;
    if (use->dtype == dtype && use->direction == direction &&
        convolution_specs_equal(&use->spec, spec))
      return use;
  }
  return NULL;
}

static bool keep_use(Convolution *convolution, const Use *use, Error *error) {
  if (convolution->uses.count < MAX_USES)
    return list_append(&convolution->uses, use, sizeof *use, error);
  Use *uses = convolution->uses.items;
  Use *oldest = uses;
  for (int i = 1; i < MAX_USES; i++) {
    if (uses[i].last_run < oldest->last_run) oldest = &uses[i];
  }
  array_release(oldest->weights);
  *oldest = *use;
  return true;
}

// A call of its own, since the weights are made at once even within a recording.
static bool add_use(Convolution *convolution, Use *use, Error *error) {
  Call call;
  if (!call_begin(&call, convolution->kernel->device, UNRECORDED, error)) return false;
  if (array_check_usable(&call, convolution->kernel, NAME) &&
      !find_use(convolution, &use->spec, use->dtype, use->direction)) {
    use->weights = convolution_weights(&call, &use->plan, convolution->kernel);
    use->last_run = convolution->runs;
    if (error->status != STATUS_OK || !keep_use(convolution, use, error))
      array_release(use->weights);
  }
  return call_end(&call);
}

static bool check_operands(const Call *call, const Use *use, Operand *in, Operand *out) {
  return operand_check(call, in, use->dtype, &use->plan.in_shape) &&
         operand_check(call, out, use->dtype, &use->plan.out_shape) &&
         operand_check_overlap(in, out, true, call->error);
}

bool convolution_run(Convolution *convolution, const ConvolutionSpec *spec, DType dtype,
                     ConvolutionDirection direction, Operand *in, Operand *out, Error *error) {
  for (;;) {
    Call call;
    if (!call_begin(&call, convolution->kernel->device, RECORDED, error)) return false;
    Use *use = find_use(convolution, spec, dtype, direction);
    if (use) {
      use->last_run = ++convolution->runs;
      if (array_check_usable(&call, convolution->kernel, NAME) &&
          array_check_usable(&call, use->weights, NAME) && check_operands(&call, use, in, out)) {
        convolution_sum(&call, &use->plan, use->weights, in, out);
      }
      return call_end(&call);
    }
    Use wanted = {.spec = *spec, .dtype = dtype, .direction = direction};
    if (plan_use(convolution, &wanted, error)) check_operands(&call, &wanted, in, out);
    if (!call_end(&call) || !add_use(convolution, &wanted, error)) return false;
  }
}
