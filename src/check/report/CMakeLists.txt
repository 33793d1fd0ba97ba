# What runs inside the checked process.
clarion_add_check_part(report call_stack.cpp finding.cpp journal.cpp loaded_module.cpp)
target_link_libraries(clarion_check_report PRIVATE ${CMAKE_DL_LIBS})

# What the command makes of it.
clarion_add_check_part(reader
    debug_info.cpp
    journal_file.cpp
    report.cpp
    report_json.cpp
    report_text.cpp
    suppression_file.cpp
    suppressions.cpp)
target_link_libraries(clarion_check_reader PRIVATE clarion_check_report)
