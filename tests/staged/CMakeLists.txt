add_library(staged_backend STATIC fused_transform.c fusion_interpreter.c guarded_memory.c late_queue.c spectrum.c staged_backend.c)
target_link_libraries(staged_backend PUBLIC engine)
target_include_directories(staged_backend PUBLIC .)
