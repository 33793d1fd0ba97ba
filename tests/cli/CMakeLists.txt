find_package(nlohmann_json REQUIRED)

clarion_add_test(cli compiler_log_test.cpp demo_test.cpp devices_test.cpp main_test.cpp
    ${PROJECT_SOURCE_DIR}/src/cli/common/compiler_log.cpp
    SLOW *.FailsWhenAKernelComputes* *.AgreesWithGstatAndChooses* *.TheChosenPowerIsSaid* *.DemosShareTheirWork)
target_link_libraries(test_cli PRIVATE clarion_io nlohmann_json::nlohmann_json)
add_dependencies(test_cli clarion_cli)
if(NOT clarion_has_tools)
    return()
endif()

target_sources(test_cli PRIVATE idw_test.cpp idw_cross_validation_test.cpp idw_doubts_test.cpp idw_terminal_test.cpp)
set_source_files_properties(idw_test.cpp PROPERTIES
    COMPILE_DEFINITIONS CLARION_LIBRARY_FROM_BIN="${bin_to_lib}/$<TARGET_SONAME_FILE_NAME:clarion>")

target_sources(test_cli PRIVATE all_devices_test.cpp)
set_source_files_properties(all_devices_test.cpp PROPERTIES COMPILE_DEFINITIONS FAULTY_DRIVER="$<TARGET_FILE:faulty_driver>")
add_dependencies(test_cli faulty_driver)
clarion_add_test(cli_raw raw_frames_test.cpp)
add_dependencies(test_cli_raw clarion_cli)

if(CLARION_WITH_PANGO)
    set_property(SOURCE idw_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS CLARION_WITH_PANGO)
endif()

# These read the command's output back through the libraries themselves.
if(CLARION_WITH_VIPS)
    clarion_add_test(cli_blur blur_test.cpp blur_damage_test.cpp blur_formats_test.cpp blur_large_test.cpp
        blur_png_test.cpp ${PROJECT_SOURCE_DIR}/src/io/image/vips/deflate_runs.cpp
        SLOW *.FiltersEveryPublicImage *.AveragesLabAsLab *.CarriesMetadataInto* *.AnImageOverTheLargestAllocation*)
    target_link_libraries(test_cli_blur PRIVATE PkgConfig::VIPS)
    add_dependencies(test_cli_blur clarion_cli)
endif()
if(CLARION_WITH_VIPS AND CLARION_WITH_GDAL)
    clarion_add_test(cli_blur_tiff blur_tiff_test.cpp)
    target_link_libraries(test_cli_blur_tiff PRIVATE PkgConfig::GDAL)
    add_dependencies(test_cli_blur_tiff clarion_cli)
endif()
if(CLARION_WITH_VIPS AND CLARION_WITH_GDAL AND CLARION_WITH_EXR)
    clarion_add_pytest(cli_rasters rasters SLOW ENVIRONMENT CLARION_PROGRAM=$<TARGET_FILE:clarion_cli>)
endif()
if(CLARION_WITH_GDAL)
    set_property(SOURCE idw_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS CLARION_WITH_GDAL)
    clarion_add_test(cli_geotiff idw_geotiff_test.cpp)
    target_link_libraries(test_cli_geotiff PRIVATE PkgConfig::GDAL)
    add_dependencies(test_cli_geotiff clarion_cli)
endif()

clarion_add_pytest(cli_shell shell SLOW ENVIRONMENT CLARION_PROGRAM=$<TARGET_FILE:clarion_cli>
    CLARION_WITH_GDAL=$<IF:$<BOOL:${CLARION_WITH_GDAL}>,ON,OFF>
    CLARION_WITH_VIPS=$<IF:$<BOOL:${CLARION_WITH_VIPS}>,ON,OFF> CLARION_WITH_CLANG=$<IF:$<BOOL:${CLARION_WITH_CLANG}>,ON,OFF>)
