clarion_add_test(runtime
    alignment_test.cpp
    argument_test.cpp
    binary_test.cpp
    buffer_test.cpp
    build_test.cpp
    cache_test.cpp
    device_array_test.cpp
    device_test.cpp
    failure_test.cpp
    launch_test.cpp
    poll_test.cpp
    process_test.cpp
    profiler_test.cpp
    scratch_test.cpp
    unicode_test.cpp
    validate_test.cpp)
if(NOT WIN32)
    target_sources(test_runtime PRIVATE posix_test.cpp)
endif()
find_package(nlohmann_json REQUIRED)
target_link_libraries(test_runtime PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# Apart from the rest, so as to run under the checker too.
clarion_add_test(frames frame_stream_test.cpp)
clarion_add_test(staging staging_test.cpp)
clarion_add_test(queues queue_test.cpp texture_test.cpp)

# Apart from the rest, because it configures the OpenCL headers for version 1.2.
clarion_add_test(adopt adopt_test.cpp)

add_executable(runtime_scenarios scenarios.cpp)
target_link_libraries(runtime_scenarios PRIVATE clarion)
add_dependencies(test_runtime runtime_scenarios)

# The manual says that the tools find nothing to say of this example.
if(CLARION_BUILD_CLI AND clarion_has_tools)
    set(example $<TARGET_FILE:example_rotate_frames>)
    add_test(NAME profiled_rotate_frames COMMAND clarion_cli profile -- ${example})
    set_tests_properties(profiled_rotate_frames PROPERTIES PASS_REGULAR_EXPRESSION "rotated 8 frames.*no advice"
        ENVIRONMENT CLARION_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache DEPENDS example_rotate_frames)
    if(CLARION_WITH_CLANG)
        add_test(NAME checked_rotate_frames COMMAND clarion_cli check --all -- ${example})
        set_tests_properties(checked_rotate_frames PROPERTIES ENVIRONMENT CLARION_NO_CACHE=1)
    endif()
endif()
