clarion_add_tool_part(session
    capture.cpp capture_folder.cpp check.cpp environment.cpp heartbeat.cpp instrumenting.cpp profile.cpp session.cpp
    supervisor.cpp)
target_link_libraries(clarion_session PUBLIC clarion_captured clarion_check_rows clarion_profile_report
    PRIVATE clarion clarion_process ${CMAKE_DL_LIBS})
