# --lines. Its host part goes into the layer, and its plug-in into the rewriter.
clarion_add_tool_part(lines
    copies.cpp counting.cpp patience.cpp rehearsal.cpp sampling.cpp schedule.cpp tally.cpp warp_model.cpp)
clarion_embed_kernels(clarion_lines log.cl log_layout.h)
target_link_libraries(clarion_lines PRIVATE clarion_instrumented)
target_link_libraries(clarion_layer PRIVATE clarion_lines)

if(CLARION_WITH_CLANG)
    target_sources(clarion_rewriter PRIVATE blocks.cpp rewriter.cpp traits.cpp)
endif()
