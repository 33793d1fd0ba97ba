add_executable(profile_sample sample.cpp)
target_link_libraries(profile_sample PRIVATE clarion_profile_report)
target_compile_options(profile_sample PRIVATE -O0)

add_test(NAME profile_page COMMAND /usr/bin/python3 -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST profile_page PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/bench
    CLARION_PROGRAM=$<TARGET_FILE:clarion_cli> CLARION_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache
    CLARION_WITH_CLANG=$<IF:$<BOOL:${CLARION_WITH_CLANG}>,ON,OFF>)
set_property(TEST profile_page PROPERTY TIMEOUT 900)
