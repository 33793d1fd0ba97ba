# CLARION_PRECOMPILE: the targets share precompiled headers, which halves a build without unity. None of Clarion's
# own headers is among them, so a file that forgets one still fails. Include this once all targets exist.

function(clarion_precompile target)
    set(headers <algorithm> <chrono> <cmath> <filesystem> <fstream> <functional> <future> <map> <numeric> <ranges>
        <set> <span> <sstream> <unordered_map> <fmt/format.h>)
    set(libraries fmt::fmt)
    set(holder precompiled)
    get_target_property(linked ${target} LINK_LIBRARIES)
    # A unity build has too few files with Clang's headers to repay precompiling them.
    if(NOT CMAKE_UNITY_BUILD AND (clarion_clang IN_LIST linked OR clarion_rewrite IN_LIST linked))
        list(APPEND headers <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/Frontend/ASTUnit.h>)
        list(APPEND libraries clarion_clang)
        string(APPEND holder _clang)
    endif()

    # Headers serve only files that are compiled with the same visibility, macros, -g, -fPIC and -pthread.
    get_property(visibility TARGET ${target} PROPERTY CXX_VISIBILITY_PRESET)
    string(JOIN _ holder ${holder} ${visibility})
    if(NOT TARGET ${holder})
        add_library(${holder} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
        set_property(TARGET ${holder} PROPERTY CXX_VISIBILITY_PRESET ${visibility})
        target_precompile_headers(${holder} PRIVATE ${headers})
        target_link_libraries(${holder} PRIVATE ${libraries})
        target_compile_options(${holder} PRIVATE -pthread)
    endif()
    target_precompile_headers(${target} REUSE_FROM ${holder})
    target_compile_options(${target} PRIVATE -fPIC -pthread -Wno-error=invalid-pch)
    target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:fmt::fmt,INTERFACE_COMPILE_DEFINITIONS>)
endfunction()

function(clarion_precompile_under folder)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(type ${target} TYPE)
        get_target_property(options ${target} COMPILE_OPTIONS)
        if(NOT type MATCHES "INTERFACE|UTILITY" AND NOT -g IN_LIST options)
            clarion_precompile(${target})
        endif()
    endforeach()
    get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
    foreach(subfolder IN LISTS subfolders)
        clarion_precompile_under(${subfolder})
    endforeach()
endfunction()

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
clarion_precompile_under(${PROJECT_SOURCE_DIR}/src)
if(CLARION_BUILD_TESTS)
    clarion_precompile_under(${PROJECT_SOURCE_DIR}/examples)
    # The tests have a precompiled header of their own.
    target_precompile_headers(clarion_test_support PRIVATE <chrono> <future> <random> <ranges> <span> <fmt/format.h>)
endif()
if(CLARION_BUILD_PYTHON AND NOT CMAKE_BUILD_TYPE STREQUAL Release)  # There, nanobind adds -Os.
    clarion_precompile_under(${PROJECT_SOURCE_DIR}/python)
endif()
