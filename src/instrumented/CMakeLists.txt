clarion_add_tool_part(instrumented
    arguments.cpp
    batch.cpp
    build_options.cpp
    cache.cpp
    context.cpp
    dimensions.cpp
    driver_macros.cpp
    faults.cpp
    group_faults.cpp
    launch.cpp
    offence.cpp
    program.cpp
    rewrite.cpp
    shadow.cpp
    shadow_plan.cpp
    twin_build.cpp
    written_bytes.cpp
    tool.cpp)
clarion_embed_kernels(clarion_instrumented barriers.cl checks.cl macro_probe.cl races.cl shadow.cl uninit.cl)
target_link_libraries(clarion_instrumented PRIVATE clarion_channel clarion_process clarion_unit)
