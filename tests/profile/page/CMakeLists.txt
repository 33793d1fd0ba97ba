add_executable(profile_sample sample.cpp)
target_link_libraries(profile_sample PRIVATE clarion_profile_report)
target_compile_options(profile_sample PRIVATE -O0)

clarion_add_pytest(profile_page . ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/bench
    CLARION_PROGRAM=$<TARGET_FILE:clarion_cli> CLARION_WITH_CLANG=$<IF:$<BOOL:${CLARION_WITH_CLANG}>,ON,OFF>)
