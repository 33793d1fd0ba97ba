if(NOT CLARION_WITH_CLANG)
    return()
endif()

add_executable(check_kernel_runner runner.cpp)
target_link_libraries(check_kernel_runner PRIVATE clarion)
clarion_add_check_test(kernel kernel_test.cpp)
add_dependencies(test_check_kernel check_kernel_runner)
