find_package(Python REQUIRED COMPONENTS Interpreter)

# Each runs pytest on the package in the build tree. A driver takes too long to start for a process per file.
function(clarion_add_python_test name)
    add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${ARGN})
    # PoCL compiles a program a second time to give its binary to the disk cache.
    set_tests_properties(${name} PROPERTIES
        TIMEOUT 900 ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;CLARION_NO_CACHE=1")
endfunction()

clarion_add_python_test(python --ignore test_install.py)
clarion_add_python_test(python_install test_install.py CONFIGURATIONS Whole)
