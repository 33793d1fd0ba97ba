add_library(clarion_io STATIC
    axis_name.cpp
    cell.cpp
    column_lookup.cpp
    columns.cpp
    csv.cpp
    csv_table.cpp
    csv_writer.cpp
    feature_table.cpp
    image_format.cpp
    layout.cpp
    module.cpp
    point_format.cpp
    points.cpp
    summary_rows.cpp
    table.cpp
    target_columns.cpp)
target_include_directories(clarion_io PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(clarion_io PUBLIC clarion PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
set_source_files_properties(module.cpp PROPERTIES
    COMPILE_DEFINITIONS CLARION_MODULES_FROM_BIN="${bin_to_lib}/clarion")

# Builds NAME_module.cpp as lib/clarion/NAME.so, which module.cpp loads on demand.
function(clarion_add_module name library)
    add_library(clarion_${name} MODULE ${name}_module.cpp)
    target_include_directories(clarion_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(clarion_${name} PRIVATE ${library} OpenCL::OpenCL fmt::fmt)
    set_target_properties(clarion_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/clarion
        INSTALL_RPATH "" INSTALL_RPATH_USE_LINK_PATH ON)
    add_dependencies(clarion_io clarion_${name})
    install(TARGETS clarion_${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/clarion)
endfunction()

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(VIPS IMPORTED_TARGET GLOBAL vips-cpp>=8.12 libtiff-4)
    pkg_check_modules(GDAL IMPORTED_TARGET GLOBAL gdal>=3.4)
endif()
option(CLARION_WITH_VIPS "Read and write image files through libvips" ${VIPS_FOUND})
option(CLARION_WITH_GDAL "Read GIS files and write GeoTIFF through GDAL" ${GDAL_FOUND})

if(CLARION_WITH_VIPS)
    if(NOT VIPS_FOUND)
        message(FATAL_ERROR "CLARION_WITH_VIPS needs pkg-config, libtiff-dev and libvips-dev 8.12 or later")
    endif()
    clarion_add_module(vips PkgConfig::VIPS)
    target_sources(clarion_vips PRIVATE tiff_tags.cpp)
endif()
if(CLARION_WITH_GDAL)
    if(NOT GDAL_FOUND)
        message(FATAL_ERROR "CLARION_WITH_GDAL needs pkg-config and libgdal-dev 3.4 or later")
    endif()
    clarion_add_module(gdal PkgConfig::GDAL)
    target_sources(clarion_gdal PRIVATE
        gdal/crs.cpp gdal/geotiff.cpp gdal/point_layer.cpp gdal/sqlite_cells.cpp gdal/vector_file.cpp)
endif()
add_subdirectory(map)
