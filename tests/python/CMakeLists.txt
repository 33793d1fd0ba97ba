find_package(Python REQUIRED COMPONENTS Interpreter)

# PoCL compiles a program a second time to give its binary to the disk cache.
set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python CLARION_NO_CACHE=1)
if(TARGET clarion_cli)
    list(APPEND environment CLARION=$<TARGET_FILE:clarion_cli>)
endif()

# One process for all the files: a driver takes too long to start for one each.
clarion_add_pytest(python . SLOW PYTHON ${Python_EXECUTABLE} ENVIRONMENT ${environment})

# The system's NumPy and PyOpenCL are older. Its Python can load the module if it is of the same version.
execute_process(COMMAND /usr/bin/python3 -c "import pyopencl, sys; print(*sys.version_info[:2], sep='.', end='')"
    OUTPUT_VARIABLE system_python ERROR_QUIET)
if(system_python STREQUAL "${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}")
    execute_process(COMMAND ${Python_EXECUTABLE} -c "import nanobind_backend as b; print(*b.__path__, end='')"
        OUTPUT_VARIABLE backend COMMAND_ERROR_IS_FATAL ANY)
    file(CREATE_LINK ${backend} ${PROJECT_BINARY_DIR}/python/nanobind_backend SYMBOLIC)
    add_test(NAME slow_python_of_the_system CONFIGURATIONS Whole WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider test_buffers.py test_pyopencl.py test_runtime.py)
    set_tests_properties(slow_python_of_the_system PROPERTIES ENVIRONMENT "${environment}")
endif()
