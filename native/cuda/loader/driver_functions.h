// The driver's functions, as X(our name, its name, the version of it that every driver from CUDA
// 12.0 on exports). Nothing of NVIDIA's is linked, so one source serves every system.
#pragma once

// Even a driver that is too old has these.
#define DRIVER_QUERIES(X)                \
  X(version, cuDriverGetVersion, "")     \
  X(init, cuInit, "")                    \
  X(error_text, cuGetErrorString, "")    \
  X(count, cuDeviceGetCount, "")         \
  X(device, cuDeviceGet, "")             \
  X(name, cuDeviceGetName, "")           \
  X(attribute, cuDeviceGetAttribute, "") \
  X(memory, cuDeviceTotalMem, "_v2")

#define DRIVER_FUNCTIONS(X)                                       \
  X(error_name, cuGetErrorName, "")                               \
  X(retain_context, cuDevicePrimaryCtxRetain, "")                 \
  X(push_context, cuCtxPushCurrent, "_v2")                        \
  X(pop_context, cuCtxPopCurrent, "_v2")                          \
  X(allocate, cuMemAlloc, "_v2")                                  \
  X(release, cuMemFree, "_v2")                                    \
  X(allocate_pinned, cuMemHostAlloc, "")                          \
  X(release_pinned, cuMemFreeHost, "")                            \
  X(free_memory, cuMemGetInfo, "_v2")                             \
  X(describe_pointer, cuPointerGetAttributes, "")                 \
  X(find_allocation, cuMemGetAddressRange, "_v2")                 \
  X(copy, cuMemcpyAsync, "")                                      \
  X(fill, cuMemsetD8Async, "")                                    \
  X(create_stream, cuStreamCreate, "")                            \
  X(destroy_stream, cuStreamDestroy, "_v2")                       \
  X(query_stream, cuStreamQuery, "")                              \
  X(synchronize, cuStreamSynchronize, "")                         \
  X(await_event, cuStreamWaitEvent, "")                           \
  X(call_host, cuLaunchHostFunc, "")                              \
  X(create_event, cuEventCreate, "")                              \
  X(destroy_event, cuEventDestroy, "_v2")                         \
  X(record_event, cuEventRecord, "")                              \
  X(time_between, cuEventElapsedTime, "")                         \
  X(load_module, cuModuleLoadData, "")                            \
  X(unload_module, cuModuleUnload, "")                            \
  X(find_kernel, cuModuleGetFunction, "")                         \
  X(load_library, cuLibraryLoadData, "")                          \
  X(library_module, cuLibraryGetModule, "")                       \
  X(library_kernel, cuLibraryGetKernel, "")                       \
  X(kernel_function, cuKernelGetFunction, "")                     \
  X(kernel_attribute, cuFuncGetAttribute, "")                     \
  X(set_kernel_attribute, cuFuncSetAttribute, "")                 \
  X(launch, cuLaunchKernelEx, "")                                 \
  X(exchange_capture_mode, cuThreadExchangeStreamCaptureMode, "") \
  X(begin_capture, cuStreamBeginCapture, "_v2")                   \
  X(end_capture, cuStreamEndCapture, "")                          \
  X(create_graph, cuGraphCreate, "")                              \
  X(destroy_graph, cuGraphDestroy, "")                            \
  X(add_kernel_node, cuGraphAddKernelNode, "_v2")                 \
  X(add_copy_node, cuGraphAddMemcpyNode, "")                      \
  X(add_fill_node, cuGraphAddMemsetNode, "")                      \
  X(add_child_node, cuGraphAddChildGraphNode, "")                 \
  X(instantiate, cuGraphInstantiateWithFlags, "")                 \
  X(launch_graph, cuGraphLaunch, "")                              \
  X(destroy_instance, cuGraphExecDestroy, "")

// These came with CUDA 12.3.
#define DRIVER_NEWER_GRAPH_FUNCTIONS(X)                   \
  X(create_condition, cuGraphConditionalHandleCreate, "") \
  X(add_edges, cuGraphAddDependencies_v2, "")             \
  X(add_node, cuGraphAddNode_v2, "")
