clarion_add_check_test(tool command_test.cpp shim_test.cpp journal_test.cpp report_test.cpp sarif_test.cpp
    suppression_test.cpp)
target_link_libraries(test_check_tool PRIVATE clarion_report nlohmann_json::nlohmann_json)
if(CLARION_WITH_CLANG)
    target_sources(test_check_tool PRIVATE narrowing_test.cpp)
    add_dependencies(test_check_tool check_kernel_runner)
endif()
target_compile_definitions(test_check_tool PRIVATE
    CLARION_LIBRARY_FROM_BIN="${bin_to_lib}/$<TARGET_SONAME_FILE_NAME:clarion>")

# A program for the tests to check, bin/check_NAME, linked from objects with the options that follow.
function(clarion_link_subject name objects)
    add_executable(check_${name})
    target_link_libraries(check_${name} PRIVATE ${objects})
    target_link_options(check_${name} PRIVATE ${ARGN})
    add_dependencies(test_check_tool check_${name})
endfunction()

add_library(reporter_objects OBJECT reporter.cpp)
target_compile_options(reporter_objects PRIVATE -g -O2)
target_link_libraries(reporter_objects PUBLIC clarion_channel Threads::Threads)
clarion_link_subject(reporter reporter_objects -pie)
clarion_link_subject(reporter_fixed_address reporter_objects -no-pie)
clarion_link_subject(reporter_without_lines reporter_objects LINKER:--strip-debug)

set(stand_in_folder ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/stand-in)
add_library(stand_in_loader SHARED stand_in_loader.cpp)
target_link_libraries(stand_in_loader PRIVATE clarion_shim_exports)
target_compile_definitions(stand_in_loader PRIVATE SYSTEM_LOADER="${OpenCL_LIBRARY}")
set_target_properties(stand_in_loader PROPERTIES
    OUTPUT_NAME OpenCL SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${stand_in_folder})
add_library(users_layer MODULE users_layer.cpp)
target_include_directories(users_layer PRIVATE ${PROJECT_SOURCE_DIR}/src ${OpenCL_INCLUDE_DIRS})
set_target_properties(users_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${stand_in_folder})
add_dependencies(test_check_tool stand_in_loader users_layer)

add_library(linking_objects OBJECT empty_buffer.c)
target_link_libraries(linking_objects PUBLIC OpenCL::OpenCL)
add_library(opening_objects OBJECT empty_buffer.c)
target_include_directories(opening_objects PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(opening_objects PRIVATE OPENS_THE_LOADER)
target_link_libraries(opening_objects PUBLIC ${CMAKE_DL_LIBS})
clarion_link_subject(linking linking_objects)
clarion_link_subject(linking_runpath linking_objects LINKER:--enable-new-dtags,-rpath,${stand_in_folder})
clarion_link_subject(linking_rpath linking_objects LINKER:--disable-new-dtags,-rpath,${stand_in_folder})
clarion_link_subject(opening opening_objects)

file(CONFIGURE OUTPUT loader_3_1.map CONTENT "OPENCL_3.1 { global: cl*; };\n")
add_library(loader_3_1 SHARED loader_3_1.c)
target_link_options(loader_3_1 PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/loader_3_1.map)
set_target_properties(loader_3_1 PROPERTIES
    OUTPUT_NAME OpenCL SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${stand_in_folder}/3.1)
add_library(opencl_3_1_objects OBJECT opencl_3_1.c)
target_include_directories(opencl_3_1_objects PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(opencl_3_1_objects PUBLIC loader_3_1)
clarion_link_subject(opencl_3_1 opencl_3_1_objects LINKER:--enable-new-dtags)

# Each program of tests/cases/check, as bin/cases/NAME and, with its fault mended, NAME_fixed.
clarion_add_check_test(cases cases_test.cpp
    SLOW Further/* */arg_*_fixed */launch_*_fixed */build_ignored_fixed */released_argument_fixed */async_*_fixed
    */transfer_read_past_fixed */profiling_disabled_fixed */leak_events_fixed */image_*_fixed */host_*_fixed
    */printf_format_fixed */*_only_*_fixed */kernel_two_threads_fixed */divide_by_zero_fixed */order_*_fixed
    */pending_*_fixed */nan_origin_fixed */misaligned_*_fixed */oob_stencil_border_fixed
    # Other tests find these kinds too.
    */arg_type */launch_dims */write_only_read */nan_origin */misaligned_local_cast */image_read_function)
clarion_add_cases(test_check_cases check/index.tsv)
if(NOT CLARION_WITH_CLANG)
    set_tests_properties(check_cases PROPERTIES DISABLED ON)
endif()

# Clarion's own operator tests once more, with every check. They take a quarter of an hour to compile, so
# checked_NAME runs those that match the SAMPLE patterns, and `ctest -C Whole -R whole` runs all.
function(clarion_add_checked_test name)
    cmake_parse_arguments(PARSE_ARGV 1 checked "" "" SAMPLE)
    set(run ${CMAKE_COMMAND} -DCLARION=$<TARGET_FILE:clarion_cli> -DPROGRAM=$<TARGET_FILE:test_${name}>)
    set(script -P ${CMAKE_CURRENT_SOURCE_DIR}/clean_run.cmake)
    add_test(NAME whole_${name} COMMAND ${run} -DREPORT=whole_${name}.json -DFILTER=* ${script} CONFIGURATIONS Whole)
    set(tests whole_${name})
    if(checked_SAMPLE)
        list(JOIN checked_SAMPLE : sample)
        list(APPEND tests checked_${name})
        add_test(NAME checked_${name} COMMAND ${run} -DREPORT=${name}.json -DFILTER=${sample} ${script})
    endif()
    # The plain run fills the driver's cache.
    set_tests_properties(${tests} PROPERTIES DEPENDS ${name} ENVIRONMENT CLARION_NO_CACHE=1 TIMEOUT 1800)
endfunction()

if(CLARION_WITH_CLANG)
    clarion_add_checked_test(map SAMPLE *.Squares* *.Mixes* *.TakesVectorElements)
    clarion_add_checked_test(frames SAMPLE *ComeOutInOrder* *AProducerAndAConsumer* *WorkThatThrows*)
    clarion_add_checked_test(staging SAMPLE *TakesPiecesOfAnySize* *MovesAnyStretch*/Forced *ServesSeveral*/Forced)
    clarion_add_checked_test(blur)  # Any one of its programs takes half a minute.
    clarion_add_checked_test(idw SAMPLE IdwAccuracy.AnyNumberOfSamplesAndTargets/gpu_float32
        CrossValidation.TheGpusKernelLeavesOneOut)
endif()
