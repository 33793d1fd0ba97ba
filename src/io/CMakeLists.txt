add_library(clarion_io STATIC
    array.cpp
    array_file.cpp
    axis_name.cpp
    cell.cpp
    column_lookup.cpp
    columns.cpp
    csv.cpp
    csv_table.cpp
    csv_writer.cpp
    feature_table.cpp
    image/conversions.cpp
    image/image_file.cpp
    image/image_output.cpp
    image/refusals.cpp
    image/sidecars.cpp
    image/spool.cpp
    image_format.cpp
    layout.cpp
    module.cpp
    npy.cpp
    point_format.cpp
    points.cpp
    python_literal.cpp
    summary_rows.cpp
    table.cpp
    table/bad_rows.cpp
    table/missing_codes.cpp
    table/repeated_places.cpp
    table/row_filter.cpp
    target_columns.cpp)
target_include_directories(clarion_io PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(clarion_io PUBLIC clarion PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
set_source_files_properties(module.cpp PROPERTIES
    COMPILE_DEFINITIONS CLARION_MODULES_FROM_BIN="${bin_to_lib}/clarion")

find_package(PkgConfig QUIET)

# Builds NAME_module.cpp and the SOURCES as lib/clarion/NAME.so, which module.cpp loads on demand. Its option
# CLARION_WITH_NAME is on where pkg-config finds the PACKAGES; NEEDS says what to install. WITH names an
# earlier module whose option it shares.
function(clarion_add_module name purpose)
    cmake_parse_arguments(PARSE_ARGV 2 module "" "NEEDS;WITH" "PACKAGES;SOURCES")
    string(TOUPPER ${name} library)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(${library} IMPORTED_TARGET GLOBAL ${module_PACKAGES})
    endif()
    set(switch CLARION_WITH_${library})
    if(module_WITH)
        string(TOUPPER CLARION_WITH_${module_WITH} switch)
    endif()
    option(${switch} "${purpose}" ${${library}_FOUND})
    if(NOT ${switch})
        return()
    elseif(NOT ${library}_FOUND)
        message(FATAL_ERROR "${switch} needs ${module_NEEDS}")
    endif()

    add_library(clarion_${name} MODULE ${name}_module.cpp ${module_SOURCES})
    target_include_directories(clarion_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(clarion_${name} PRIVATE PkgConfig::${library} OpenCL::OpenCL fmt::fmt)
    set_target_properties(clarion_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/clarion
        INSTALL_RPATH "" INSTALL_RPATH_USE_LINK_PATH ON)
    add_dependencies(clarion_io clarion_${name})
    clarion_install(TARGETS clarion_${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/clarion)
endfunction()

clarion_add_module(vips "Read and write image files through libvips"
    PACKAGES vips-cpp>=8.12 libtiff-4>=4.5
    NEEDS "pkg-config, libtiff-dev 4.5 or later and libvips-dev 8.12 or later"
    SOURCES vips/decoder.cpp vips/encoder.cpp vips/facts.cpp vips/faults.cpp vips/input_file.cpp
        vips/jpeg_padding.cpp vips/netpbm.cpp vips/png_chunks.cpp)
clarion_add_module(tiff "" WITH vips
    PACKAGES libtiff-4>=4.5
    SOURCES tiff/encoder.cpp tiff/imagej.cpp tiff/pages.cpp tiff/tags.cpp)
clarion_add_module(exr "Read and write .exr files through OpenEXR"
    PACKAGES OpenEXR>=3.1
    NEEDS "pkg-config and libopenexr-dev 3.1 or later"
    SOURCES exr/channels.cpp)
clarion_add_module(gdal "Read GIS files and write GeoTIFF through GDAL"
    PACKAGES gdal>=3.4
    NEEDS "pkg-config and libgdal-dev 3.4 or later"
    SOURCES gdal/crs.cpp gdal/geotiff.cpp gdal/point_layer.cpp gdal/polygons.cpp gdal/raster_frame.cpp
        gdal/sqlite_cells.cpp gdal/vector_file.cpp)
clarion_add_module(raster "" WITH gdal
    PACKAGES gdal>=3.4 libtiff-4
    NEEDS "libtiff-dev"
    SOURCES raster/annotations.cpp raster/decoder.cpp raster/later_page.cpp raster/offline.cpp raster/samples.cpp)
add_subdirectory(map)
