// The CPU device under a memory limit, as planted files of Linux's control groups describe it.
#include <inttypes.h>
#include <string.h>

#include "harness.h"
#include "os/memory.h"

static void plant(const char *path, const char *text) {
  plant_file(path, text, strlen(text));
}

static Container find_in(const char *name) {
  char root[256];
  (void)snprintf(root, sizeof root, "%s/%s", test_folder(), name);
  return container_find(root);
}

static void check_found(const char *name, int64_t limit, int64_t used) {
  Container found = find_in(name);
  CHECK(found.limit == limit && container_used_bytes(&found) == used, "%s: %" PRId64 " of %" PRId64,
        name, container_used_bytes(&found), found.limit);
}

static void allocate_under_the_limit(void) {
  memory_set_container(find_in("job"));
  Device *device = open_test_device(OPEN_CPU, 1);
  CHECK(device->queue.pool.max_bytes == 512 * MIB, "the size is %" PRId64,
        device->queue.pool.max_bytes);
  Error error = {0};
  Array *fits = zeros(device, FLOAT32, &(Shape){1, {16 * MIB}}, &error);
  CHECK(fits, "%s", error.message);
  // Within the limit, but not within what the rest of the container has left of it.
  CHECK(!zeros(device, FLOAT32, &(Shape){1, {80 * MIB}}, &error) &&
            error.status == STATUS_OUT_OF_MEMORY &&
            strstr(error.message, "container's limit of 536870912"),
        "%s", error.message);
  array_release(fits);
  device_release(device);
}

int main(void) {
  plant("job/proc/self/cgroup", "0::/batch/job/step\n");
  plant("job/sys/fs/cgroup/batch/memory.max", "1073741824\n");
  plant("job/sys/fs/cgroup/batch/job/memory.max", "536870912\n");
  plant("job/sys/fs/cgroup/batch/job/memory.current", "500000000\n");
  plant("job/sys/fs/cgroup/batch/job/memory.stat",
        "anon 5\ninactive_file 200000000\nactive_file 30000000\n");
  plant("job/sys/fs/cgroup/batch/job/step/memory.max", "max\n");
  check_found("job", 512 * MIB, 270000000);

  plant("docker/proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/abc\n0::/\n");
  plant("docker/sys/fs/cgroup/memory/memory.limit_in_bytes", "268435456\n");
  plant("docker/sys/fs/cgroup/memory/memory.usage_in_bytes", "9000\n");
  plant("docker/sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 2000\n");
  check_found("docker", 256 * MIB, 7000);

  plant("free/proc/self/cgroup", "0::/\n");
  CHECK(find_in("free").limit == INT64_MAX && find_in("absent").limit == INT64_MAX,
        "a limit from nowhere");
  allocate_under_the_limit();
  return finish_tests();
}
