clarion_add_test(replay bound_launch_test.cpp group_sizes_test.cpp)
target_link_libraries(test_replay PRIVATE clarion_replay)

# The tuner forks, so no test in its process may start a driver. On Windows it would start the tests again, so there
# tests/cli/shell/test_tune.py alone runs it.
set(test_environment CLARION_NO_CACHE=1)
clarion_add_test(tuner search_test.cpp)
target_link_libraries(test_tuner PRIVATE clarion_replay)
if(WIN32)
    return()
endif()
target_sources(test_tuner PRIVATE tuner_test.cpp)

clarion_add_test(capture_format capture_format_test.cpp)
target_link_libraries(test_capture_format PRIVATE clarion_captured)
