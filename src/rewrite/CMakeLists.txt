clarion_add_tool_part(unit unit.cpp)
target_link_libraries(clarion_unit PRIVATE nlohmann_json::nlohmann_json)

if(NOT CLARION_WITH_CLANG)
    return()
endif()

add_executable(clarion_rewriter
    access.cpp
    barriers.cpp
    bounds_check.cpp
    builtins.cpp
    body.cpp
    body_accesses.cpp
    body_calls.cpp
    divergence_check.cpp
    functions.cpp
    jumps.cpp
    kernel_facts.cpp
    layout.cpp
    liberties.cpp
    main.cpp
    origins.cpp
    parse.cpp
    preprocess.cpp
    race_check.cpp
    spacers.cpp
    splits.cpp
    survey.cpp
    touch.cpp
    tree.cpp
    unguarded.cpp
    uniformity.cpp
    uninit_check.cpp
    votes.cpp)
target_link_libraries(clarion_rewriter PRIVATE clarion_unit clarion_clang Threads::Threads)
# Its time is spent in Clang's libraries, so more optimisation would only lengthen the build.
target_compile_options(clarion_rewriter PRIVATE $<$<CONFIG:Release>:-O1>)
# Clang's headers take longer to compile than all of these files, so they are compiled together.
set_target_properties(clarion_rewriter PROPERTIES
    OUTPUT_NAME check_rewriter RUNTIME_OUTPUT_DIRECTORY ${parts_folder} UNITY_BUILD ON
    INSTALL_RPATH "" INSTALL_RPATH_USE_LINK_PATH ON)
clarion_install(TARGETS clarion_rewriter RUNTIME DESTINATION ${parts_install_folder})

# The declarations of OpenCL C go beside the rewriter, which then needs only Clang's shared libraries.
set(opencl_c_headers ${clang_resource_dir}/opencl-c-base.h ${clang_resource_dir}/opencl-c.h)
file(COPY ${opencl_c_headers} DESTINATION ${parts_folder}/include)
clarion_install(FILES ${opencl_c_headers} DESTINATION ${parts_install_folder}/include)
