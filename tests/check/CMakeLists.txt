add_library(clarion_check_test_support STATIC support/checked_run.cpp)
target_link_libraries(clarion_check_test_support PUBLIC clarion_test_support PRIVATE nlohmann_json::nlohmann_json)
clarion_compile_quickly(clarion_check_test_support)

# A test, test_check_NAME, that runs programs under the checker. The command brings the checker's parts with it.
function(clarion_add_check_test name)
    clarion_add_test(check_${name} ${ARGN})
    target_link_libraries(test_check_${name} PRIVATE clarion_check_test_support)
    add_dependencies(test_check_${name} clarion_cli)
endfunction()

add_subdirectory(tool)
add_subdirectory(host)
add_subdirectory(kernel)
add_subdirectory(drivers)
add_subdirectory(host_memory)
add_subdirectory(images)
add_subdirectory(memory_model)
add_subdirectory(order)
add_subdirectory(places)
add_subdirectory(reach)
add_subdirectory(uninit)

# Debian's packages of other people's tests are for Debian's own Python.
if(CLARION_WITH_CLANG AND EXISTS /usr/share/doc/python-pyopencl-doc)
    set(sample /usr/bin/python3 ${PROJECT_SOURCE_DIR}/tests/third_party/compare.py --sample --clarion $<TARGET_FILE:clarion_cli>)
    add_test(NAME check_third_party COMMAND ${sample} --suite piglit --suite opencv --suite ffmpeg)
    add_test(NAME slow_check_third_party COMMAND ${sample} --suite pyopencl CONFIGURATIONS Whole)
    set_tests_properties(check_third_party slow_check_third_party PROPERTIES
        ENVIRONMENT CLARION_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
endif()
