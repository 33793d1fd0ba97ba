clarion_add_tool_part(replay
    array_layouts.cpp bound_launch.cpp device_image.cpp group_sizes.cpp operand.cpp trial_worker.cpp tuner.cpp)
target_sources(clarion_replay PRIVATE search/constraint.cpp search/search.cpp search/surrogate.cpp search/variants.cpp)
target_link_libraries(clarion_replay PUBLIC clarion PRIVATE clarion_process)
target_compile_definitions(clarion_replay PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
