# CLARION_SANITIZE: a bad access, undefined behaviour or an index past a container's end stops the program.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow)
add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers})

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    # The layer wraps extension functions, whose types it cannot know, as functions of whole registers.
    add_compile_options(-fno-sanitize=function)
    # The layer is linked with --no-undefined, so the runtime must be a shared library, as GCC's is.
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} --print-runtime-dir
        OUTPUT_VARIABLE runtime_folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    add_link_options(-shared-libsan LINKER:-rpath,${runtime_folder})
endif()
