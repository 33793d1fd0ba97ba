add_executable(profile_subject subject.cpp subject_transfers.cpp)
target_link_libraries(profile_subject PRIVATE clarion Threads::Threads)
target_compile_options(profile_subject PRIVATE -O0 -g)

clarion_add_test(profile advice_test.cpp layer_test.cpp profile_test.cpp recording_test.cpp
    SLOW */prime_range */one_group)
target_link_libraries(test_profile PRIVATE clarion_session nlohmann_json::nlohmann_json)
add_dependencies(test_profile clarion_cli profile_subject)
clarion_add_cases(test_profile profile/advice.tsv)

add_subdirectory(lines)
add_subdirectory(page)

if(EXISTS /usr/share/doc/python-pyopencl-doc)
    add_test(NAME slow_profile_third_party CONFIGURATIONS Whole COMMAND /usr/bin/python3
        ${PROJECT_SOURCE_DIR}/tests/third_party/profiled.py --sample --lines --clarion $<TARGET_FILE:clarion_cli>)
endif()
