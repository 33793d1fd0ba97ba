find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(kernel)

add_executable(clarion_cli
    blur.cpp
    blur_files.cpp
    blur_pixels.cpp
    blur_targets.cpp
    check.cpp
    check_environment.cpp
    compute.cpp
    console.cpp
    default_grid.cpp
    demo.cpp
    demo_programs.cpp
    devices.cpp
    far_targets.cpp
    grid_options.cpp
    idw.cpp
    idw_accuracy.cpp
    idw_clip.cpp
    idw_crs.cpp
    idw_inputs.cpp
    idw_job.cpp
    idw_metric.cpp
    idw_output.cpp
    idw_report.cpp
    idw_weights.cpp
    main.cpp
    option.cpp
    output_file.cpp
    progress_bar.cpp
    raw_file.cpp
    raw_frames.cpp
    raw_pipeline.cpp
    supervisor.cpp)
add_subdirectory(completion)
set_target_properties(clarion_cli PROPERTIES OUTPUT_NAME clarion)
target_include_directories(clarion_cli PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(clarion_cli PRIVATE
    clarion_check_reader clarion_cli_kernel clarion_geo clarion_io CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
    Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS CLARION_VERSION="${PROJECT_VERSION}")
foreach(part IN ITEMS front layer lines rewriter)
    if(TARGET clarion_check_${part})
        add_dependencies(clarion_cli clarion_check_${part})
    endif()
endforeach()
clarion_install(TARGETS clarion_cli)
