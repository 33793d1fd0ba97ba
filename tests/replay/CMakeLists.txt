clarion_add_test(replay bound_launch_test.cpp group_sizes_test.cpp)
target_link_libraries(test_replay PRIVATE clarion_replay)

# The tuner forks, so no test in its process may start a driver.
set(test_environment CLARION_NO_CACHE=1)
clarion_add_test(tuner search_test.cpp tuner_test.cpp)
target_link_libraries(test_tuner PRIVATE clarion_replay)

clarion_add_test(capture_format capture_format_test.cpp)
target_link_libraries(test_capture_format PRIVATE clarion_captured)

add_test(NAME slow_replay_command CONFIGURATIONS Whole
    COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider ${PROJECT_SOURCE_DIR}/tests/cli/shell/slow_replay.py)
set_property(TEST slow_replay_command PROPERTY ENVIRONMENT CLARION_PROGRAM=$<TARGET_FILE:clarion_cli>
    CLARION_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache CLARION_WITH_CLANG=$<IF:$<BOOL:${CLARION_WITH_CLANG}>,ON,OFF>)
set_property(TEST slow_replay_command PROPERTY TIMEOUT 900)
