find_package(GTest REQUIRED)

# Compiling a test takes far longer than running its own code. One precompiled header serves them all, which
# needs the same flags throughout.
function(clarion_compile_quickly target)
    target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang>:-O0;-pthread;-Wno-error=invalid-pch>")
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    if(target STREQUAL clarion_test_support)
        target_precompile_headers(${target} PRIVATE <gmock/gmock.h> <filesystem>)
    else()
        target_precompile_headers(${target} REUSE_FROM clarion_test_support)
    endif()
endfunction()

add_library(clarion_test_support STATIC support/support.cpp support/process.cpp)
target_include_directories(clarion_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(clarion_test_support PUBLIC clarion fmt::fmt GTest::gmock GTest::gtest)
set_source_files_properties(support/support.cpp PROPERTIES COMPILE_DEFINITIONS CLARION_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
clarion_compile_quickly(clarion_test_support)

# One executable, test_NAME, for each area: a driver takes too long to start for a process per test.
# Its tests that match a SLOW pattern run apart, as slow_NAME, and only under `ctest -C Whole`.
function(clarion_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" SLOW)
    add_executable(test_${name} ${test_UNPARSED_ARGUMENTS})
    target_link_libraries(test_${name} PRIVATE clarion_test_support GTest::gmock_main)
    clarion_compile_quickly(test_${name})
    set(tests ${name})
    if(test_SLOW AND NOT CLARION_SANITIZE)  # There, a filter here would override the sample's.
        list(JOIN test_SLOW : slow)
        list(APPEND tests slow_${name})
        add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1 --gtest_filter=-${slow})
        add_test(NAME slow_${name} COMMAND test_${name} --gtest_brief=1 --gtest_filter=${slow} CONFIGURATIONS Whole)
    else()
        add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
    endif()
    set_tests_properties(${tests} PROPERTIES
        TIMEOUT 900 ENVIRONMENT "CLARION_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache;${test_environment}")
endfunction()

# A C program that a test runs under a tool, as bin/cases/NAME. If NAME ends in _fixed, it is the mended one.
function(clarion_add_case test name file)
    add_executable(case_${name} ${file})
    target_compile_options(case_${name} PRIVATE -g -O0 -w)
    if(name MATCHES "_fixed$")
        target_compile_definitions(case_${name} PRIVATE FIXED)
    endif()
    target_link_libraries(case_${name} PRIVATE OpenCL::OpenCL Threads::Threads m)
    set_target_properties(case_${name} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cases)
    add_dependencies(${test} case_${name})
endfunction()

add_subdirectory(base)
add_subdirectory(runtime)
add_subdirectory(ops/map)

# With no cache, each run of these self-tests its programs.
set(test_environment CLARION_NO_CACHE=1)
add_subdirectory(ops/blur)
add_subdirectory(ops/idw)
add_subdirectory(ops/faulty)
unset(test_environment)
add_subdirectory(group)
if(CLARION_BUILD_PYTHON)
    add_subdirectory(python)
endif()

if(CLARION_BUILD_CLI)
    enable_language(C)
    find_package(nlohmann_json REQUIRED)
    add_subdirectory(check)
    add_subdirectory(rewrite)
    add_subdirectory(profile)
    add_subdirectory(capture)
    add_subdirectory(io)
    add_subdirectory(geo)
    add_subdirectory(replay)
    add_subdirectory(fuzz)
    add_subdirectory(cli)
    add_subdirectory(layout)
endif()
add_subdirectory(package)
# The manual's examples use every part.
if(CLARION_WITH_VIPS AND CLARION_WITH_GDAL AND CLARION_WITH_PANGO AND CLARION_WITH_CLANG AND CLARION_BUILD_PYTHON)
    add_subdirectory(docs)
endif()
