clarion_add_test(reduce reduce_test.cpp SLOW WholeReduce*)

# PoCL takes minutes to compile the kernels with every check.
if(CLARION_BUILD_CLI AND CLARION_WITH_CLANG AND CLARION_BUILD_PYTHON)
    find_package(Python REQUIRED COMPONENTS Interpreter)
    add_test(NAME slow_reduce_under_tools CONFIGURATIONS Whole WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider test_under_tools.py)
    set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python CLARION=$<TARGET_FILE:clarion_cli>
        CLARION_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
    set_tests_properties(slow_reduce_under_tools PROPERTIES TIMEOUT 1800 ENVIRONMENT "${environment}")
endif()
