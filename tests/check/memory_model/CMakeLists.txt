if(NOT CLARION_WITH_CLANG)
    return()
endif()

clarion_add_check_test(memory_model generator.cpp model_test.cpp reference.cpp source.cpp SLOW Many/*)
add_dependencies(test_check_memory_model check_kernel_runner)
