find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(clarion_cli_kernel OBJECT
    build/command.cpp common/compiler_log.cpp common/kernel_file.cpp
    run/argument_word.cpp run/command.cpp run/launch_request.cpp run/results.cpp run/sizes.cpp run/tuning_table.cpp)
target_link_libraries(clarion_cli_kernel PUBLIC clarion_replay PRIVATE clarion_io)
# The time goes in the driver and the library, and full optimisation would only slow the build.
target_compile_options(clarion_cli_kernel PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O1>)

add_executable(clarion_cli
    blur/command.cpp
    blur/files.cpp
    blur/raw_frames.cpp
    blur/targets.cpp
    check/checking.cpp
    check/command.cpp
    common/compute.cpp
    common/console.cpp
    common/option.cpp
    common/output_file.cpp
    common/progress_bar.cpp
    demo/command.cpp
    demo/programs.cpp
    devices/command.cpp
    idw/accuracy.cpp
    idw/command.cpp
    idw/grid_options.cpp
    idw/inputs.cpp
    idw/job.cpp
    idw/output.cpp
    idw/report.cpp
    idw/weights.cpp
    main.cpp)
add_subdirectory(completion)
set_target_properties(clarion_cli PROPERTIES OUTPUT_NAME clarion)
target_include_directories(clarion_cli PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(clarion_cli PRIVATE
    clarion_session clarion_cli_kernel clarion_geo clarion_io clarion_process CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
    Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS CLARION_VERSION="${PROJECT_VERSION}")
foreach(part IN ITEMS layer rewriter shim symbolizer)
    if(TARGET clarion_${part})
        add_dependencies(clarion_cli clarion_${part})
    endif()
endforeach()
clarion_install(TARGETS clarion_cli)
