add_executable(capture_subject subject.cpp subject_order.cpp subject_programs.cpp)
target_link_libraries(capture_subject PRIVATE clarion Threads::Threads)
target_compile_options(capture_subject PRIVATE -O0 -g)

clarion_add_test(capture capture_test.cpp command_test.cpp SLOW SlowCapture*)
target_link_libraries(test_capture PRIVATE clarion_captured clarion_report nlohmann_json::nlohmann_json)
add_dependencies(test_capture clarion_cli capture_subject)

# Debian's packages of other people's tests are for Debian's own Python.
if(EXISTS /usr/share/doc/python-pyopencl-doc)
    set(sample /usr/bin/python3 ${PROJECT_SOURCE_DIR}/tests/third_party/captured.py --sample --clarion $<TARGET_FILE:clarion_cli>)
    add_test(NAME capture_third_party COMMAND ${sample} --suite ffmpeg)
    add_test(NAME slow_capture_third_party COMMAND ${sample} --suite opencv --suite pyopencl CONFIGURATIONS Whole)
    set_tests_properties(capture_third_party slow_capture_third_party PROPERTIES
        ENVIRONMENT CLARION_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
endif()
