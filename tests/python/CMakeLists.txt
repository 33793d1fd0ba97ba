find_package(Python REQUIRED COMPONENTS Interpreter)

# One process for all the files: a driver takes too long to start for one each. PoCL compiles a program a second time
# to give its binary to the disk cache.
clarion_add_pytest(python . SLOW PYTHON ${Python_EXECUTABLE}
    ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python CLARION_NO_CACHE=1)
