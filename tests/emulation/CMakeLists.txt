# A GPU on the CPU: one library that plays the driver, NVRTC and cuFFT. `run` builds and uses it.
cmake_minimum_required(VERSION 3.20)
project(emulation LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(NATIVE_BUILD "" CACHE PATH "The library's own build folder")
load_cache(${NATIVE_BUILD} READ_WITH_PREFIX "" CUDA_INCLUDE)

add_library(emulated_gpu SHARED cufft.cpp driver.cpp graphs.cpp modules.cpp threads.cpp)
target_include_directories(emulated_gpu SYSTEM PRIVATE ${CUDA_INCLUDE})
target_compile_definitions(emulated_gpu PRIVATE
  COMPILE_SCRIPT="${PROJECT_SOURCE_DIR}/compile" BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_compile_options(emulated_gpu PRIVATE -O2 -g -Wall -Werror -fcf-protection=none)
target_link_libraries(emulated_gpu PRIVATE fftw3 dl)
target_link_options(emulated_gpu PRIVATE LINKER:-Bsymbolic-functions)
foreach(name libcuda.so.1 libcufft.so.12 libnvrtc.so.13)
  file(CREATE_LINK libemulated_gpu.so ${PROJECT_BINARY_DIR}/${name} SYMBOLIC)
endforeach()

set(native ${PROJECT_SOURCE_DIR}/../../native)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS ${native}/cuda/kernels/* ${native}/base/*.h ${native}/command/*.h)
add_custom_command(OUTPUT kernels.so
  COMMAND ${PROJECT_SOURCE_DIR}/compile ${PROJECT_SOURCE_DIR}/kernels.cu kernels.so -Og
    -I${native} -I${NATIVE_BUILD}/generated -L. -lemulated_gpu
  DEPENDS ${kernel_sources} compile cuda_language.h threads.h VERBATIM)
add_custom_target(kernels ALL DEPENDS kernels.so)
add_dependencies(kernels emulated_gpu)
