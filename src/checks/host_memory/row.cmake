clarion_add_check(host_memory KINDS host-memory
    TOOL blocks.cpp host_buffers.cpp loans.cpp sizes.cpp spans.cpp symbols.cpp tool.cpp)
add_subdirectory(host_memory/heap)
