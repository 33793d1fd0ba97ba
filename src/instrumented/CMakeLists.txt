clarion_add_tool_part(instrumented
    build/cache.cpp build/compile.cpp build/driver_macros.cpp build/options.cpp build/rewrite.cpp
    arguments.cpp batch.cpp binaries.cpp builder.cpp context.cpp ending.cpp fault.cpp launch.cpp plugin.cpp
    program.cpp progress.cpp provenance.cpp report_reader.cpp shadow.cpp shadow_memory.cpp shadow_plan.cpp
    shadow_use.cpp tool.cpp)
clarion_embed_kernels(clarion_instrumented device/core.cl device/macro_probe.cl device/provenance.cl
    device/report_layout.h device/shadow.cl device/shadow_layout.h)
target_link_libraries(clarion_instrumented PUBLIC clarion_channel clarion_unit PRIVATE clarion_process)
