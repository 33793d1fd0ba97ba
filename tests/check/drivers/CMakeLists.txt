if(NOT CLARION_WITH_CLANG)
    return()
endif()

# What depends on the driver. Each test runs on the default device, and skips where that lacks the feature.
add_executable(check_driver_programs programs.cpp)
target_link_libraries(check_driver_programs PRIVATE clarion)
target_include_directories(check_driver_programs PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(check_driver_programs PRIVATE -O0)
clarion_add_check_test(drivers drivers_test.cpp
    SLOW *.RacesAreFoundInEvery* *.ASplitThatMeets* */kernel_waits_for_the_host */late_flush)
add_dependencies(test_check_drivers check_driver_programs check_kernel_runner)
