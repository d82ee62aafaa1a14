// What NVIDIA's libraries are called on this system, and where they usually lie.
#pragma once

#define DRIVER_FILE "libcuda.so.1"
// For CUDA 12, and then 13.
#define CUFFT_FILES "libcufft.so.11", "libcufft.so.12"
#define NVRTC_FILES "libnvrtc.so.12", "libnvrtc.so.13"
#define NVRTC_BUILTINS_FORMAT "libnvrtc-builtins.so.%d.%d"

#define TOOLKIT_FOLDERS "/usr/local/cuda", "/opt/cuda"
#define VERSIONED_TOOLKIT_FOLDERS "/usr/local/cuda-*"
#define LIBRARY_FOLDERS_OF_TOOLKIT "lib64/", "lib/", ""
#define LOADER_PATH_VARIABLE "LD_LIBRARY_PATH"
