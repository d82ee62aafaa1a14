// A plan that lacks memory is tried again after a collection, as an allocation is, and a call
// may hold more plans than the cache does.
#include "harness.h"

static const BackendOps *real_ops;
static int collections, collections_needed;

static int64_t collect(Error *error) {
  collections++;
  return 0;
}

static bool plan_once_collected(Backend *backend, const FftPass *pass, BackendPlan *plan,
                                Error *error) {
  return collections >= collections_needed ? real_ops->plan_fft(backend, pass, plan, error)
                                           : FAIL(error, STATUS_OUT_OF_MEMORY, "no room to plan");
}

static void plan_after_collections(int needed, Status status, double first_bin) {
  Device *device = open_staged_device(1);
  real_ops = device->queue.backend->ops;
  BackendOps ops = *real_ops;
  ops.plan_fft = plan_once_collected;
  device->queue.backend->ops = &ops;
  device->runtime = &(Runtime){.collect = collect};
  collections = 0;
  collections_needed = needed;

  double numbers[] = {1, 0, 2, 0};
  MemoryOperand holder;
  Operand *data = memory_operand(&holder, FLOAT64, numbers, 4);
  Error error = {0};
  transform(device, &(FftSpec){{1, {2}}, 1, NOT_HALVED, NORM_NONE}, 0, data, data, &error);
  CHECK(error.status == status && collections == 1, "%d collections: %s", collections,
        error.message);
  CHECK(numbers[0] == first_bin, "bin 0 is %g", numbers[0]);
  device_release(device);
}

static void hold_many_plans(void) {
  enum { PLANS = 300 };
  Device *device = open_test_device(OPEN_CPU, 1);
  Error error = {0};
  Call call;
  const Plan *plans[PLANS] = {NULL};
  if (call_begin(&call, device, RECORDED, &error)) {
    for (int i = 0; i < PLANS; i++)
      plans[i] =
          call_plan(&call, &(PlanKey){.pass = {COMPLEX_TO_COMPLEX, FLOAT64, 1, {2 + i}, 1, 1}});
    for (int i = 0; i < PLANS; i++)
      CHECK(plans[i] && plans[i]->key.pass.lengths[0] == 2 + i, "plan %d: %s", i, error.message);
    call_end(&call);
  }
  device_release(device);
}

int main(void) {
  hold_many_plans();
  plan_after_collections(1, STATUS_OK, 3);
  plan_after_collections(2, STATUS_OUT_OF_MEMORY, 1);
  return finish_tests();
}
