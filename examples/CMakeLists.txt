# Each example checks its own result, so running it is a test.
function(clarion_add_example name)
    add_executable(example_${name} ${name}.cpp)
    target_link_libraries(example_${name} PRIVATE clarion::clarion)
    add_test(NAME example_${name} COMMAND example_${name})
    set_tests_properties(example_${name} PROPERTIES ENVIRONMENT CLARION_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
endfunction()

clarion_add_example(hello)
clarion_add_example(square)
clarion_add_example(any_type)
clarion_add_example(map)
clarion_add_example(blur)
clarion_add_example(frames)
clarion_add_example(idw)
clarion_add_example(idw_stages)
clarion_add_example(all_devices)
clarion_add_example(slow_correlation)
target_compile_options(example_slow_correlation PRIVATE -g)

# The README shows the checker's report on this one, with host lines.
add_executable(example_faulty_filter faulty_filter.cpp)
target_compile_options(example_faulty_filter PRIVATE -g)
target_link_libraries(example_faulty_filter PRIVATE OpenCL::OpenCL)
