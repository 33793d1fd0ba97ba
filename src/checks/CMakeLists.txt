# The registry: a row for each check, whose files are in the folder of its name. Every part is optional.
#
#   FLAG help        It runs only under --NAME.
#   KINDS names      Of its findings, as reports and suppression files have them.
#   TOOL files       They define checks::NAME::make_tool(), which sees the program's OpenCL calls.
function(clarion_add_check name)
    cmake_parse_arguments(PARSE_ARGV 1 row "" FLAG "KINDS;TOOL")
    list(JOIN row_KINDS " " kinds)
    set(rows "${rows} X(${name}, \"${row_FLAG}\", \"${kinds}\")" PARENT_SCOPE)
    foreach(part IN ITEMS TOOL)
        if(row_${part})
            list(TRANSFORM row_${part} PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/${name}/)
            set(${part}_files ${${part}_files} ${row_${part}} PARENT_SCOPE)
            set(${part}_rows "${${part}_rows} X(${name})" PARENT_SCOPE)
        endif()
    endforeach()
endfunction()

clarion_add_check(bounds KINDS out-of-bounds misaligned read-only-write)
clarion_add_check(dimensions KINDS launch-dims TOOL host_reads.cpp)
clarion_add_check(uninit FLAG "Also check for reads of memory that nothing wrote" KINDS uninitialized TOOL host_writes.cpp)
clarion_add_check(races FLAG "Also check for data races and divergent barriers" KINDS data-race)
clarion_add_check(divergence KINDS barrier-divergence)

# A call meets these in this order, and the first to stop it has the word.
clarion_add_check(handles KINDS released-object TOOL tool.cpp)
clarion_add_check(arguments KINDS arg-size arg-type arg-unset TOOL float_bits.cpp setting.cpp tool.cpp)
clarion_add_check(ranges KINDS transfer-range TOOL tool.cpp)
clarion_add_check(mappings TOOL tool.cpp)
clarion_add_check(builds KINDS build-failed TOOL build_log.cpp tool.cpp)
clarion_add_check(api_errors KINDS api-error launch-size TOOL explain.cpp explain_kernel.cpp explain_launch.cpp
    explain_memory.cpp explain_platform.cpp explain_transfer.cpp tool.cpp)
clarion_add_check(leaks KINDS leak TOOL tool.cpp)

file(CONFIGURE OUTPUT generated/checks/rows.hpp CONTENT [[
#pragma once
#define CLARION_CHECKS(X) @rows@
#define CLARION_CHECKS_WITH_TOOL(X) @TOOL_rows@
]])
add_library(clarion_check_rows INTERFACE)
target_include_directories(clarion_check_rows INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/generated)

target_sources(clarion_layer PRIVATE common/fault.cpp common/wording.cpp ${TOOL_files})
target_link_libraries(clarion_layer PRIVATE clarion_check_rows clarion_instrumented)
