if(CLARION_WITH_CLANG)
    clarion_add_check_test(order harness.cpp byte_set_test.cpp launch_test.cpp order_test.cpp random_test.cpp
        SLOW LongRun.*)
    target_link_libraries(test_check_order PRIVATE Threads::Threads)
    target_compile_definitions(test_check_order PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
endif()
