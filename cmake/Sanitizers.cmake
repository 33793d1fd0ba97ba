# CLARION_SANITIZE: a bad access, undefined behaviour or an index past a container's end stops the program.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow)
add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers})

# GCC's runtime is a shared library. The layer needs Clang's to be one too, as it is linked with --no-undefined.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} --print-runtime-dir
        OUTPUT_VARIABLE runtime_folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    add_link_options(-shared-libsan LINKER:-rpath,${runtime_folder})
endif()
