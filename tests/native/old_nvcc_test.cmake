# With an nvcc that is too old, the build says so. It is for the CPU, unless the GPU is required.
file(REMOVE_RECURSE "${WORK}")
file(WRITE "${WORK}/bin/nvcc" "#!/bin/sh\necho 'Cuda compilation tools, release 11.8, V11.8.89'\n")
file(CHMOD "${WORK}/bin/nvcc" PERMISSIONS OWNER_READ OWNER_EXECUTE)
set(ENV{CUDA_HOME} "${WORK}")

function(expect choice wanted_status words)
  execute_process(COMMAND "${CMAKE_COMMAND}" -S "${SOURCE}" -B "${WORK}/build" -DCUFFT4J_CUDA=${choice}
    -DCUFFT4J_TESTS=OFF RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  string(REGEX REPLACE "[ \n]+" " " output "${output}")
  if(NOT status EQUAL wanted_status OR NOT output MATCHES "${words}.*CUDA 11.8, and 12 or later")
    message(FATAL_ERROR "CUFFT4J_CUDA=${choice} gave ${status}: ${output}")
  endif()
endfunction()

expect(AUTO 0 "CPU-only build")
expect(ON 1 "CUFFT4J_CUDA is ON")
