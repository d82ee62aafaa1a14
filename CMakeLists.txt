cmake_minimum_required(VERSION 3.20)
# The Java half refuses any other version than its own, so both take it from pom.xml.
file(STRINGS pom.xml version REGEX "<version>" LIMIT_COUNT 1)
string(REGEX REPLACE " *</?version> *" "" version "${version}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pom.xml)
project(cufft4j LANGUAGES C)

set(CUFFT4J_CUDA AUTO CACHE STRING "Build the GPU back end: AUTO, ON or OFF")
set(CUFFT4J_SANITIZE "" CACHE STRING "Sanitizers for the C code, such as address,undefined")
option(CUFFT4J_WERROR "Treat warnings as errors" OFF)
option(CUFFT4J_TESTS "Build the C tests and the benchmarks' baselines" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Threads REQUIRED)
include(cmake/Jni.cmake)
include(cmake/Cuda.cmake)
include(cmake/Glibc.cmake)

# Table functions share one signature, whether or not they use all of it.
set(warnings -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wvla -Wno-unused-parameter)
if(CUFFT4J_WERROR)
  list(APPEND warnings -Werror)
endif()
add_compile_options(${warnings})
# The rest of native/ sees only standard C.
file(GLOB os_sources CONFIGURE_DEPENDS native/os/*.c)
set_source_files_properties(${os_sources} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
include_directories(native ${CMAKE_BINARY_DIR}/generated)
if(CUFFT4J_SANITIZE)
  add_compile_options(-g -fsanitize=${CUFFT4J_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${CUFFT4J_SANITIZE})
endif()

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS native/*.c)
list(FILTER engine_sources EXCLUDE REGEX "/native/(cuda|jni|cpu/kernels)/")
add_library(engine STATIC ${engine_sources})
target_link_libraries(engine PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})
include(cmake/CpuKernels.cmake)
add_cuda_backend(engine)

file(GLOB jni_sources CONFIGURE_DEPENDS native/jni/*.c)
add_library(jni OBJECT ${jni_sources})
target_link_libraries(jni PUBLIC engine jni_headers)
set_source_files_properties(native/jni/on_load.c PROPERTIES COMPILE_DEFINITIONS CUFFT4J_VERSION="${version}")
# nodelete: a worker thread may outlive the class loader that mapped the library.
target_link_options(jni INTERFACE
  "LINKER:--version-script=${PROJECT_SOURCE_DIR}/native/jni/exports.map"
  LINKER:-z,nodelete LINKER:-z,defs LINKER:-z,noexecstack)

add_library(cufft4j SHARED)
target_link_libraries(cufft4j PRIVATE jni)
install(TARGETS cufft4j LIBRARY DESTINATION lib)

if(CUFFT4J_TESTS)
  enable_testing()
  add_subdirectory(tests/staged)
  add_subdirectory(tests/native)
  add_subdirectory(tests/fakes)
  add_subdirectory(benchmarks/native)
endif()
