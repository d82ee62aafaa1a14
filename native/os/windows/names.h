// What files are called on Windows, and where NVIDIA's usually lie.
#pragma once

#define PATH_LIST_SEPARATOR ";"
#define FOLDER_SEPARATOR "\\"
#define LOADER_PATH_VARIABLE "PATH"

#define DRIVER_FILE "nvcuda.dll"
// For CUDA 12, and then 13.
#define CUFFT_FILES "cufft64_11.dll", "cufft64_12.dll"
#define NVRTC_FILES "nvrtc64_120_0.dll", "nvrtc64_130_0.dll"
#define NVRTC_BUILTINS_FORMAT "nvrtc-builtins64_%d%d.dll"

#define TOOLKIT_FOLDERS NULL
#define VERSIONED_TOOLKIT_FOLDERS "C:\\Program Files\\NVIDIA GPU Computing Toolkit\\CUDA\\v*"
#define LIBRARY_FOLDERS_OF_TOOLKIT \
  "bin\\x64\\", "bin\\", "Library\\bin\\x64\\", "Library\\bin\\", ""
#define LIBRARY_FOLDERS_IN_WORDS "bin and Library\\bin"

#define REDIST_CLASSIFIER "windows-x86_64"

// For EMBED_FILE.
#define CONSTANTS_SECTION ".section .rdata,\"dr\"\n"
#define PREVIOUS_SECTION ".text"
