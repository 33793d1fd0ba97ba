clarion_add_tool_part(report
    capture_command.cpp
    debug_info.cpp
    journal_file.cpp
    literals.cpp
    merge.cpp
    origins.cpp
    phrases.cpp
    report.cpp
    report_json.cpp
    report_sarif.cpp
    report_text.cpp
    suppression_file.cpp
    suppressions.cpp)
add_subdirectory(profile)
target_link_libraries(clarion_report PRIVATE clarion clarion_channel clarion_process nlohmann_json::nlohmann_json)
target_compile_definitions(clarion_report PRIVATE CLARION_VERSION="${PROJECT_VERSION}")
if(CLARION_WITH_CLANG)
    add_subdirectory(symbolizer)
endif()
