find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(clarion_cli main.cpp
    common/compiler_log.cpp common/compute.cpp common/console.cpp common/kernel_file.cpp common/launch_options.cpp
    common/option.cpp common/output_file.cpp common/progress_bar.cpp common/sizes.cpp common/tuning.cpp)
if(clarion_has_tools)
    target_sources(clarion_cli PRIVATE common/checking.cpp common/launch_tools.cpp common/line_options.cpp)
    target_link_libraries(clarion_cli PRIVATE clarion_geo clarion_session)
else()
    target_sources(clarion_cli PRIVATE common/without_tools.cpp)
endif()
if(WIN32)
    target_sources(clarion_cli PRIVATE ../base/system/windows/utf8.$<IF:$<BOOL:${MSVC}>,manifest,rc>)
endif()

# A row for each command, in the order of the help. NAME/command.cpp defines NAME_command(). All but the
# PORTABLE ones need Linux.
function(clarion_add_command name)
    cmake_parse_arguments(PARSE_ARGV 1 command PORTABLE "" "")
    if(NOT command_PORTABLE AND NOT clarion_has_tools)
        set(absent "${absent} ${name}" PARENT_SCOPE)
        return()
    endif()
    set(files command.cpp ${command_UNPARSED_ARGUMENTS})
    list(TRANSFORM files PREPEND ${name}/)
    target_sources(clarion_cli PRIVATE ${files})
    set(rows "${rows} X(${name})" PARENT_SCOPE)
endfunction()

clarion_add_command(devices PORTABLE)
clarion_add_command(demo PORTABLE programs.cpp)
clarion_add_command(blur files.cpp raw_frames.cpp targets.cpp)
clarion_add_command(idw accuracy.cpp grid_options.cpp inputs.cpp job.cpp output.cpp report.cpp weights.cpp)
clarion_add_command(build PORTABLE)
clarion_add_command(run PORTABLE argument_word.cpp launch_request.cpp results.cpp)
clarion_add_command(check ctest.cpp)
clarion_add_command(profile)
clarion_add_command(capture)
clarion_add_command(replay listing.cpp replayer.cpp request.cpp)
clarion_add_command(completion PORTABLE suggestions.cpp)

file(CONFIGURE OUTPUT generated/cli/rows.hpp CONTENT "#pragma once\n#define CLARION_COMMANDS(X) @rows@\n\
#define CLARION_ABSENT_COMMANDS \"@absent@\"\n")
add_subdirectory(completion)
set_target_properties(clarion_cli PROPERTIES OUTPUT_NAME clarion EXPORT_NAME cli)
target_include_directories(clarion_cli PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(clarion_cli PRIVATE
    clarion_command_system clarion_io clarion_replay CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
    Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS CLARION_VERSION="${PROJECT_VERSION}")
foreach(part IN ITEMS layer rewriter shim symbolizer)
    if(TARGET clarion_${part})
        add_dependencies(clarion_cli clarion_${part})
    endif()
endforeach()
clarion_install(TARGETS clarion_cli EXPORT clarion)
