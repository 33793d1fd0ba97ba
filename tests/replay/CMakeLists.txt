clarion_add_test(replay bound_launch_test.cpp group_sizes_test.cpp)
target_link_libraries(test_replay PRIVATE clarion_replay)

# The tuner forks, so no test in its process may start a driver.
set(test_environment CLARION_NO_CACHE=1)
clarion_add_test(tuner search_test.cpp tuner_test.cpp)
target_link_libraries(test_tuner PRIVATE clarion_replay)

clarion_add_test(capture_format capture_format_test.cpp)
target_link_libraries(test_capture_format PRIVATE clarion_captured)
