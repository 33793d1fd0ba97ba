if(NOT CLARION_WITH_CLANG)
    return()
endif()

clarion_add_check_test(uninit private_test.cpp random_test.cpp SLOW PrivateMemory.Composes* PrivateMemory.Follows*
    PrivateMemory.Notes* PrivateMemory.Adds* Further/*)
add_dependencies(test_check_uninit check_kernel_runner)
