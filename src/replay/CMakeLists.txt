clarion_add_tool_part(replay
    array_layouts.cpp bound_launch.cpp group_sizes.cpp operand.cpp rgba_image.cpp trial_worker.cpp tuner.cpp)
target_sources(clarion_replay PRIVATE search/constraint.cpp search/search.cpp search/surrogate.cpp search/variants.cpp)
target_sources(clarion_replay PRIVATE
    build.cpp difference.cpp from_capture.cpp recorded_launch.cpp recorded_memory.cpp recorded_svm.cpp)
target_link_libraries(clarion_replay PUBLIC clarion_captured clarion PRIVATE clarion_command_system)
target_compile_definitions(clarion_replay PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
