add_executable(capture_subject subject.cpp subject_order.cpp subject_programs.cpp)
target_link_libraries(capture_subject PRIVATE clarion Threads::Threads)
target_compile_options(capture_subject PRIVATE -O0 -g)

clarion_add_test(capture capture_test.cpp command_test.cpp SLOW SlowCapture*)
target_link_libraries(test_capture PRIVATE clarion_captured clarion_report nlohmann_json::nlohmann_json)
add_dependencies(test_capture clarion_cli capture_subject)
