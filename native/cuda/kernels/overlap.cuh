// Lets one kernel start before the one ahead of it has ended, on architecture 9.0 and later.
#pragma once

// For a kernel that may be started before the one ahead of it has flushed its writes.
__device__ __forceinline__ void await_earlier_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Lets such a kernel start at once, so that it stands ready when this one ends.
__device__ __forceinline__ void admit_later_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}
