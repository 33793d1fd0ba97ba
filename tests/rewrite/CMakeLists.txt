if(NOT CLARION_WITH_CLANG)
    return()
endif()

clarion_add_test(rewrite golden_test.cpp)
target_link_libraries(test_rewrite PRIVATE clarion_check_rows clarion_process clarion_unit)
target_compile_definitions(test_rewrite PRIVATE CLARION_REWRITER_FROM_BIN="${bin_to_lib}/clarion/check_rewriter")
add_dependencies(test_rewrite clarion_rewriter)

# After a deliberate change to the rewriter: build this, and read the difference in golden/.
add_custom_target(refresh_golden COMMAND ${CMAKE_COMMAND} -E env CLARION_REFRESH_GOLDEN=1 $<TARGET_FILE:test_rewrite>)
