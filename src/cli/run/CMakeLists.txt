add_library(clarion_cli_kernel OBJECT
    ../build/command.cpp
    ../common/compiler_log.cpp
    ../common/kernel_file.cpp
    argument_word.cpp
    array_layouts.cpp
    bound_launch.cpp
    command.cpp
    device_buffer.cpp
    device_image.cpp
    group_sizes.cpp
    results.cpp
    sizes.cpp
    trial_worker.cpp
    trials.cpp
    tuning.cpp)
target_link_libraries(clarion_cli_kernel PRIVATE clarion_io fmt::fmt)
target_compile_definitions(clarion_cli_kernel PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
# The time goes in the driver and the library, and full optimisation would only slow the build.
target_compile_options(clarion_cli_kernel PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O1>)
