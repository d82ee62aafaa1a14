# What the Java tests put in place of real libraries, to meet each failure on any machine.
function(add_fake target file source)
  add_library(${target} SHARED ${source})
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${file}
    NO_SONAME ON C_VISIBILITY_PRESET default)
endfunction()

add_fake(fake_driver fake-driver.so driver.c)
add_fake(fake_toolkit fake-toolkit.so toolkit.c)

# The linker takes absent.c's functions, and so none of the engine's GPU back end.
add_fake(cpu_only cpu-only.so ${PROJECT_SOURCE_DIR}/native/cuda/absent.c)
target_link_libraries(cpu_only PRIVATE jni)

add_fake(staged staged.so ../staged/staged_natives.c)
target_link_libraries(staged PRIVATE staged_backend jni_headers)

add_fake(prices prices.so prices.c)
target_link_libraries(prices PRIVATE staged_backend jni_headers)

add_custom_target(fakes DEPENDS fake_driver fake_toolkit cpu_only staged prices)

if(HAVE_CUDA AND NOT CMAKE_CROSSCOMPILING)
  # Any library will do to lend its name to the dependency.
  add_library(cuda-real SHARED toolkit.c)
  set_target_properties(cuda-real PROPERTIES LIBRARY_OUTPUT_DIRECTORY name)
  add_fake(small_card small-card.so small_card.c)
  set_target_properties(small_card PROPERTIES SKIP_BUILD_RPATH ON)
  target_link_options(small_card PRIVATE LINKER:--no-as-needed LINKER:-soname,libcuda.so.1)
  target_compile_definitions(small_card PRIVATE _GNU_SOURCE)
  target_link_libraries(small_card PRIVATE cuda-real cuda_headers dl)
endif()
