# The registry: a row for each check, whose files are in the folder of its name. Every part is optional.
#
#   FLAG help        It runs only under --NAME.
#   WITH name        It runs only if that earlier row does.
#   KINDS names      Of its findings, as reports and suppression files have them.
#   TOOL files       They define checks::NAME::make_tool(), which sees the program's OpenCL calls.
#
# and for a check inside kernels:
#
#   NEEDS names      Of rewrite::Need.
#   PROVIDES name    It runs only if an earlier row that runs has that need.
#   REWRITER files   They define make_rewriter_plugin(); see rewrite/plugin.hpp.
#   DEVICE files     OpenCL C, which the HOST files get as kernels::STEM.
#   HOST files       They define make_host_plugin(); see instrumented/plugin.hpp.
function(clarion_add_check name)
    cmake_parse_arguments(PARSE_ARGV 1 row "" "FLAG;WITH;PROVIDES" "KINDS;NEEDS;TOOL;REWRITER;DEVICE;HOST")
    list(JOIN row_KINDS " " kinds)
    string(JOIN " | " needs 0U ${row_NEEDS})
    string(JOIN " | " provides 0U ${row_PROVIDES})
    set(rows "${rows} X(${name}, \"${row_FLAG}\", \"${kinds}\", ${needs}, ${provides}, \"${row_WITH}\")"
        PARENT_SCOPE)
    foreach(part IN ITEMS TOOL REWRITER DEVICE HOST)
        if(row_${part})
            list(TRANSFORM row_${part} PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/${name}/)
            set(${part}_files ${${part}_files} ${row_${part}} PARENT_SCOPE)
            set(${part}_rows "${${part}_rows} X(${name})" PARENT_SCOPE)
        endif()
    endforeach()
endfunction()

# An access meets these in this order.
clarion_add_check(bounds KINDS out-of-bounds misaligned read-only-write write-only-read
    NEEDS provenance DEVICE bounds.cl sweeps.cl
    REWRITER hoisting.cpp reads.cpp rewriter.cpp sweeps.cpp proof/flow_facts.cpp proof/slice.cpp proof/slicer.cpp proof/slicer_calls.cpp
        proof/slicer_places.cpp proof/slicer_values.cpp
    HOST host.cpp proof/interval.cpp proof/prover.cpp proof/prover_flow.cpp proof/slice.cpp proof/state.cpp
        proof/variants.cpp)
clarion_add_check(runaway REWRITER counted.cpp limits.cpp loops.cpp rewriter.cpp DEVICE runaway.cl HOST host.cpp)
clarion_add_check(dimensions KINDS launch-dims
    NEEDS provenance REWRITER rewriter.cpp DEVICE dimensions.cl write_count.h HOST host.cpp TOOL host.cpp)
clarion_add_check(images KINDS out-of-bounds image-format arg-alias arg-type read-only-write write-only-read
    REWRITER access.cpp rewriter.cpp DEVICE images.cl image_bits.h HOST aliases.cpp host.cpp image.cpp)
clarion_add_check(printf_formats KINDS printf-format REWRITER format.cpp rewriter.cpp HOST host.cpp)
clarion_add_check(order KINDS command-race
    NEEDS provenance REWRITER analysis.cpp rewriter.cpp DEVICE footprint.cl footprint_layout.h
    HOST host.cpp overlaps.cpp tracker.cpp zeroed_words.cpp TOOL footprint.cpp history.cpp open_maps.cpp tool.cpp)
clarion_add_check(shared_kernels KINDS shared-kernel TOOL tool.cpp)
clarion_add_check(races FLAG "Also check for data races and divergent barriers" KINDS data-race
    NEEDS provenance accesses shadow votes REWRITER codes.cpp rewriter.cpp synchronisation.cpp
    DEVICE device/clocks.cl device/global_cells.cl device/local_cells.cl device/logging.cl device/order_log.h
    device/race_state.cl device/races.cl device/same_value.cl device/stamps.h device/wide_cells.cl
    HOST happens_before.cpp host.cpp layout.cpp order_graph.cpp suspects.cpp)
# After races, which may tell it that the same access found its granule marked.
clarion_add_check(uninit FLAG "Also check for reads of memory that nothing wrote" KINDS uninitialized
    NEEDS provenance accesses shadow votes
    REWRITER private/apart.cpp private/doubts.cpp private/fills.cpp private/marks.cpp private/plugin.cpp private/tracking.cpp rewriter.cpp
    values/links.cpp values/liveness.cpp values/routes.cpp values/routes_of_calls.cpp values/variables.cpp
    DEVICE private/marks.cl uninit.cl unwritten_pixels.cl HOST host.cpp private/findings.cpp TOOL host.cpp)
clarion_add_check(numeric
    FLAG "Also check for integer overflow, division by zero, bad conversions, and where stored NaNs were made"
    KINDS arithmetic nan NEEDS provenance
    REWRITER floats.cpp integers.cpp number.cpp origins.cpp rewriter.cpp
    DEVICE arithmetic.cl nan.cl origin.h HOST host.cpp)
clarion_add_check(divergence PROVIDES votes KINDS barrier-divergence async-copy
    NEEDS provenance shadow REWRITER rewriter.cpp splits.cpp votes.cpp DEVICE divergence.cl HOST host.cpp)
clarion_add_check(async_copies WITH races KINDS async-copy
    NEEDS provenance accesses shadow votes REWRITER rewriter.cpp DEVICE copies.cl copy_layout.h HOST host.cpp)

# A call meets these in this order, and the first to stop it has the word.
clarion_add_check(handles KINDS released-object TOOL tool.cpp)
clarion_add_check(arguments KINDS arg-size arg-type arg-unset TOOL float_bits.cpp setting.cpp tool.cpp)
clarion_add_check(ranges KINDS transfer-range TOOL tool.cpp)
clarion_add_check(host_memory KINDS host-memory
    TOOL blocks.cpp host_buffers.cpp loans.cpp sizes.cpp symbols.cpp tool.cpp)
clarion_add_check(mappings TOOL tool.cpp)
clarion_add_check(builds KINDS build-failed TOOL build_log.cpp retries.cpp tool.cpp)
clarion_add_check(api_errors KINDS api-error launch-size TOOL explain.cpp explain_kernel.cpp explain_launch.cpp
    explain_memory.cpp explain_platform.cpp explain_transfer.cpp tool.cpp)
clarion_add_check(leaks KINDS leak TOOL tool.cpp)

file(CONFIGURE OUTPUT generated/checks/rows.hpp CONTENT [[
#pragma once
#define CLARION_CHECKS(X) @rows@
#define CLARION_CHECKS_WITH_TOOL(X) @TOOL_rows@
#define CLARION_CHECKS_WITH_REWRITER(X) @REWRITER_rows@
#define CLARION_CHECKS_WITH_HOST(X) @HOST_rows@
]])
add_library(clarion_check_rows INTERFACE)
target_include_directories(clarion_check_rows INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/generated)

target_sources(clarion_layer PRIVATE common/fault.cpp common/timeline.cpp common/wording.cpp ${TOOL_files} ${HOST_files})
clarion_embed_kernels(clarion_layer ${DEVICE_files})
target_link_libraries(clarion_layer PRIVATE clarion_check_rows clarion_instrumented)
add_subdirectory(host_memory/heap)

if(CLARION_WITH_CLANG)
    add_executable(clarion_rewriter rewriter_main.cpp ${REWRITER_files})
    target_link_libraries(clarion_rewriter PRIVATE clarion_check_rows clarion_rewrite)
    set_target_properties(clarion_rewriter PROPERTIES
        OUTPUT_NAME check_rewriter RUNTIME_OUTPUT_DIRECTORY ${parts_folder}
        INSTALL_RPATH "" INSTALL_RPATH_USE_LINK_PATH ON)
    clarion_install(TARGETS clarion_rewriter RUNTIME DESTINATION ${parts_install_folder})
endif()
