# Finds the Clang that the checker is built with, and gives its version in clang_version, its OpenCL C headers'
# folder in clang_resource_dir, and the targets clarion_clang and clarion_llvm. Clang's own CMake package demands
# every one of its tools and static libraries; two shared ones suffice.

set(CLARION_CLANG_VERSION "" CACHE STRING "The Clang to build with, 16 to 22; by default the first that is installed")

function(clarion_find_clang version)
    set(where HINTS /usr/lib/llvm-${version} /usr/lib64/llvm${version} NO_CACHE)
    find_path(clang_headers clang/Basic/Version.inc PATH_SUFFIXES include ${where})
    find_path(llvm_headers llvm/Support/VirtualFileSystem.h PATH_SUFFIXES include ${where})
    find_path(resources opencl-c-base.h PATH_SUFFIXES lib/clang/${version}/include ${where})
    find_library(clang_library NAMES libclang-cpp.so.${version} libclang-cpp.so.${version}.1
        PATH_SUFFIXES lib lib64 ${where})
    find_library(llvm_library LLVM-${version} PATH_SUFFIXES lib lib64 ${where})
    if(NOT (clang_headers AND llvm_headers AND resources AND clang_library AND llvm_library))
        return()
    endif()
    file(STRINGS ${clang_headers}/clang/Basic/Version.inc matches REGEX "CLANG_VERSION_MAJOR ${version}$")
    if(NOT matches)
        return()
    endif()

    if(CLARION_PORTABLE)
        # The linker takes only what is used, which is a fifth of the shared libraries.
        cmake_path(GET llvm_library PARENT_PATH folder)
        file(GLOB archives ${folder}/libclang[A-Z]*.a ${folder}/libLLVM*.a)
        set(clang_library "")
        set(llvm_library -Wl,--gc-sections,--start-group ${archives} -Wl,--end-group -l:libz.a -l:libzstd.a -l:libtinfo.a)
    endif()

    add_library(clarion_llvm INTERFACE IMPORTED GLOBAL)
    target_include_directories(clarion_llvm INTERFACE ${llvm_headers})
    target_link_libraries(clarion_llvm INTERFACE ${llvm_library})
    add_library(clarion_clang INTERFACE IMPORTED GLOBAL)
    target_include_directories(clarion_clang INTERFACE ${clang_headers})
    target_link_libraries(clarion_clang INTERFACE ${clang_library} clarion_llvm)
    set(clang_version ${version} PARENT_SCOPE)
    set(clang_resource_dir ${resources} PARENT_SCOPE)
endfunction()

set(clang_found OFF)
foreach(version RANGE 16 22)
    if(NOT clang_found AND (NOT CLARION_CLANG_VERSION OR CLARION_CLANG_VERSION STREQUAL version))
        clarion_find_clang(${version})
        if(TARGET clarion_clang)
            set(clang_found ON)
        endif()
    endif()
endforeach()

option(CLARION_WITH_CLANG "Check the inside of kernels, with Clang's parser" ${clang_found})
if(NOT clang_found AND CLARION_CLANG_VERSION)
    message(FATAL_ERROR "CLARION_CLANG_VERSION is ${CLARION_CLANG_VERSION}. It must be an N from 16 to 22 whose "
                        "libclang-N-dev, libclang-cppN-dev and llvm-N-dev are installed")
elseif(NOT clang_found AND CLARION_WITH_CLANG)
    message(FATAL_ERROR "CLARION_WITH_CLANG needs libclang-N-dev, libclang-cppN-dev and llvm-N-dev, for an N from 16 to 22")
elseif(CLARION_WITH_CLANG)
    message(STATUS "The checker will parse kernels with Clang ${clang_version}")
endif()
