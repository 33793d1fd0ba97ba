clarion_add_tool_part(profile_report
    breakdown.cpp coverage.cpp json.cpp placing.cpp recorder.cpp recording.cpp remakes.cpp summary.cpp text.cpp units.cpp
    html.cpp lanes.cpp trace.cpp
    advice/adviser.cpp advice/groups.cpp advice/objects.cpp advice/transfers.cpp advice/waits.cpp
    lines/diagnosis.cpp lines/output.cpp lines/reader.cpp lines/source_files.cpp)
target_link_libraries(clarion_profile_report PUBLIC clarion_report PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(clarion_profile_report PRIVATE $<$<CONFIG:Release>:-O1>)
add_subdirectory(page)
