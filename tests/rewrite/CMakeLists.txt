if(NOT CLARION_WITH_CLANG)
    return()
endif()

add_compile_definitions(CLARION_PARTS_FROM_BIN="${bin_to_lib}/clarion")

clarion_add_test(rewrite golden_test.cpp)
target_link_libraries(test_rewrite PRIVATE clarion_check_rows clarion_process clarion_unit)
add_dependencies(test_rewrite clarion_rewriter)

# After a deliberate change to the rewriter: build this, and read the difference in golden/.
add_custom_target(refresh_golden COMMAND ${CMAKE_COMMAND} -E env CLARION_REFRESH_GOLDEN=1 $<TARGET_FILE:test_rewrite>)

add_executable(counter_rewriter counter/rewriter.cpp)
target_link_libraries(counter_rewriter PRIVATE clarion_rewrite)
target_compile_options(counter_rewriter PRIVATE -O0)
add_library(counter_layer MODULE counter/host.cpp)
target_link_libraries(counter_layer PRIVATE clarion_intercept clarion_instrumented)
set_target_properties(counter_layer PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
clarion_add_check_test(plugin plugin_test.cpp)
add_dependencies(test_check_plugin check_kernel_runner counter_layer counter_rewriter)
