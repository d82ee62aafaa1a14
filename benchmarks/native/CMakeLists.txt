# Baselines for the benchmarks. Each is built where its library is found, and none is shipped.
find_path(FFTW_INCLUDE fftw3.h)
find_library(FFTW fftw3)
find_library(FFTW_THREADS fftw3_threads)
if(FFTW_INCLUDE AND FFTW AND FFTW_THREADS)
  add_library(fftw_baseline SHARED fftw_baseline.c)
  target_include_directories(fftw_baseline SYSTEM PRIVATE "${FFTW_INCLUDE}")
  target_link_libraries(fftw_baseline PRIVATE jni_headers "${FFTW_THREADS}" "${FFTW}")
endif()

if(HAVE_CUDA)
  add_library(cufft_baseline SHARED cufft_baseline.c ${PROJECT_SOURCE_DIR}/native/core/error.c
    ${PROJECT_SOURCE_DIR}/native/cuda/cufft_library.c 
    ${PROJECT_SOURCE_DIR}/native/cuda/gpu_errors.c ${PROJECT_SOURCE_DIR}/native/cuda/library.c)
  target_link_libraries(cufft_baseline PRIVATE jni_headers cuda_runtime)
  target_link_options(cufft_baseline PRIVATE LINKER:--exclude-libs,ALL)
endif()
