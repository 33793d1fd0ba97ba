# It needs nothing of the runtime, so code that runs in a user's process takes these objects too.
clarion_add_part(base SOURCES files.cpp status.cpp store.cpp)
if(CLARION_BUILD_CLI)
    clarion_add_tool_part(process process.cpp)
endif()
