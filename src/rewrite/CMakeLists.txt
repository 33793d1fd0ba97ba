clarion_add_tool_part(unit unit.cpp)
target_link_libraries(clarion_unit PRIVATE nlohmann_json::nlohmann_json)

if(NOT CLARION_WITH_CLANG)
    return()
endif()

clarion_add_tool_part(rewrite
    analysis/access_path.cpp analysis/builtins.cpp analysis/control_flow.cpp analysis/layout.cpp analysis/opaque.cpp
    analysis/survey.cpp analysis/uniformity.cpp parse/parse.cpp parse/preprocess.cpp
    body.cpp body_accesses.cpp body_calls.cpp body_slots.cpp functions.cpp provenance.cpp serve.cpp spacers.cpp tree.cpp)
target_link_libraries(clarion_rewrite PUBLIC clarion_unit clarion_clang Threads::Threads)
if(CLARION_PORTABLE)
    target_sources(clarion_rewrite INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/arc4random.cpp)
endif()
# Its time is spent in Clang's libraries, so more optimisation would only lengthen the build.
target_compile_options(clarion_rewrite PUBLIC $<$<CONFIG:Release>:-O1>)

# The declarations of OpenCL C go beside the rewriter, which then needs only Clang's shared libraries.
set(opencl_c_headers ${clang_resource_dir}/opencl-c-base.h ${clang_resource_dir}/opencl-c.h)
file(COPY ${opencl_c_headers} DESTINATION ${parts_folder}/include)
clarion_install(FILES ${opencl_c_headers} DESTINATION ${parts_install_folder}/include)
