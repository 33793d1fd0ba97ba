# A row for each tool. The files, in the folder of its name, go into the layer and define tools::NAME::add_to().
function(clarion_add_tool name)
    list(TRANSFORM ARGN PREPEND ${name}/)
    target_sources(clarion_layer PRIVATE ${ARGN})
    set(rows "${rows} X(${name})" PARENT_SCOPE)
endfunction()

clarion_add_tool(check tool.cpp)
clarion_add_tool(profile
    backlog.cpp commands.cpp contents.cpp digest.cpp history.cpp log.cpp memory_uses.cpp objects.cpp pinned.cpp
    queues.cpp read_back.cpp shapes.cpp sightings.cpp tool.cpp unfinished.cpp)
add_subdirectory(profile/lines)
clarion_add_tool(capture
    arguments.cpp backlog.cpp fresh_memory.cpp layout.cpp snapshot.cpp sources.cpp take.cpp taken_launch.cpp tool.cpp
    turn.cpp)
target_link_libraries(clarion_layer PRIVATE clarion_captured clarion_instrumented)

file(CONFIGURE OUTPUT generated/tools/rows.hpp CONTENT "#pragma once\n#define CLARION_TOOLS(X) @rows@\n")
target_include_directories(clarion_layer PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_sources(clarion_layer PRIVATE make_tools.cpp)
