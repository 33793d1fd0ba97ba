clarion_add_check_test(host_memory host_memory_test.cpp block_table_test.cpp SLOW Beside/* Python.*)
target_compile_definitions(test_check_host_memory PRIVATE
    LIBRARIES_FROM_BIN="${bin_to_lib}" IS_SANITIZED=$<BOOL:${CLARION_SANITIZE}>)

add_executable(check_memory_subject subject.cpp sizes.cpp loans.cpp)
target_include_directories(check_memory_subject PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(check_memory_subject PRIVATE -g -O0 -w)
target_link_libraries(check_memory_subject PRIVATE OpenCL::OpenCL)
add_dependencies(test_check_host_memory check_memory_subject case_host_short_query case_host_short_query_fixed)
