# The registry: a row for each check, whose files are in the folder of its name. Every part is optional.
#
#   FLAG help        It runs only under --NAME.
#   TOOL files       They define checks::NAME::make_tool(), which sees the program's OpenCL calls.
function(clarion_add_check name)
    cmake_parse_arguments(PARSE_ARGV 1 row "" FLAG TOOL)
    set(rows "${rows} X(${name}, \"${row_FLAG}\")" PARENT_SCOPE)
    foreach(part IN ITEMS TOOL)
        if(row_${part})
            list(TRANSFORM row_${part} PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/${name}/)
            set(${part}_files ${${part}_files} ${row_${part}} PARENT_SCOPE)
            set(${part}_rows "${${part}_rows} X(${name})" PARENT_SCOPE)
        endif()
    endforeach()
endfunction()

clarion_add_check(uninit FLAG "Also check for reads of memory that nothing wrote")
clarion_add_check(races FLAG "Also check for data races and divergent barriers")

file(CONFIGURE OUTPUT generated/checks/rows.hpp CONTENT [[
#pragma once
#define CLARION_CHECKS(X) @rows@
#define CLARION_CHECKS_WITH_TOOL(X) @TOOL_rows@
]])
add_library(clarion_check_rows INTERFACE)
target_include_directories(clarion_check_rows INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/generated)
