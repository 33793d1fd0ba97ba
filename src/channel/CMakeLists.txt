clarion_add_tool_part(channel
    call_stack.cpp event_log.cpp journal.cpp journal_entries.cpp loaded_module.cpp pending.cpp python_stack.cpp)
target_link_libraries(clarion_channel PRIVATE ${CMAKE_DL_LIBS})
