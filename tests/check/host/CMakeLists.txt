clarion_add_check_test(host
    scenario.cpp argument_test.cpp build_test.cpp call_test.cpp handle_test.cpp process_test.cpp
    ${PROJECT_SOURCE_DIR}/src/checks/builds/build_log.cpp)
target_link_libraries(test_check_host PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(test_check_host PRIVATE
    CL_USE_DEPRECATED_OPENCL_1_2_APIS SYSTEM_LOADER="${OpenCL_LIBRARY}"
    HAS_REWRITER=$<TARGET_EXISTS:clarion_rewriter>)
if(CLARION_WITH_CLANG)
    target_sources(test_check_host PRIVATE instrumented_test.cpp)
endif()
