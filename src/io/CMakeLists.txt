add_library(clarion_io STATIC
    array/array_file.cpp
    image/conversions.cpp
    image/image_file.cpp
    image/image_output.cpp
    image/refusals.cpp
    image/sidecars.cpp
    image/spool.cpp
    image/image_format.cpp
    module.cpp
    array/npy.cpp
    array/python_literal.cpp)
target_include_directories(clarion_io PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(clarion_io PUBLIC clarion PRIVATE fmt::fmt Threads::Threads)

add_subdirectory(table)

# The rest serves only the commands that need Linux.
if(NOT clarion_has_tools)
    return()
endif()
target_sources(clarion_io PRIVATE blur/frames.cpp blur/pages.cpp raw/raw_file.cpp)

find_package(PkgConfig QUIET)

# Builds the SOURCES as lib/clarion/NAME.so, which module.cpp loads on demand. Its option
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

    add_library(clarion_${name} MODULE ${module_SOURCES})
    target_include_directories(clarion_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(clarion_${name} PRIVATE PkgConfig::${library} OpenCL::OpenCL fmt::fmt)
    set_target_properties(clarion_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/clarion
        INSTALL_RPATH "" INSTALL_RPATH_USE_LINK_PATH ON)
    add_dependencies(clarion_io clarion_${name})
    clarion_install(TARGETS clarion_${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/clarion)
endfunction()

clarion_add_module(vips "Read and write image files through libvips"
    PACKAGES vips-cpp>=8.12 libtiff-4>=4.5 zlib
    NEEDS "pkg-config, zlib1g-dev, libtiff-dev 4.5 or later and libvips-dev 8.12 or later"
    SOURCES image/vips/module.cpp image/vips/decoder.cpp image/vips/encoder.cpp image/vips/facts.cpp image/vips/faults.cpp image/vips/input_file.cpp
        image/vips/jpeg_padding.cpp image/vips/netpbm.cpp image/vips/png_chunks.cpp image/vips/png_encoder.cpp
        image/vips/png_pixels.cpp image/vips/deflate_runs.cpp)
clarion_add_module(tiff "" WITH vips
    PACKAGES libtiff-4>=4.5
    SOURCES image/tiff/module.cpp image/tiff/encoder.cpp image/tiff/imagej.cpp image/tiff/pages.cpp image/tiff/tags.cpp)
clarion_add_module(exr "Read and write .exr files through OpenEXR"
    PACKAGES OpenEXR>=3.1
    NEEDS "pkg-config and libopenexr-dev 3.1 or later"
    SOURCES image/exr/module.cpp image/exr/channels.cpp)
clarion_add_module(gdal "Read GIS files and write GeoTIFF through GDAL"
    PACKAGES gdal>=3.4
    NEEDS "pkg-config and libgdal-dev 3.4 or later"
    SOURCES gis/module.cpp gis/crs.cpp gis/geotiff.cpp gis/point_layer.cpp gis/polygons.cpp gis/raster_frame.cpp
        gis/sqlite_cells.cpp gis/vector_file.cpp)
clarion_add_module(raster "" WITH gdal
    PACKAGES gdal>=3.4 libtiff-4
    NEEDS "libtiff-dev"
    SOURCES image/raster/module.cpp image/raster/annotations.cpp image/raster/decoder.cpp image/raster/later_page.cpp image/raster/offline.cpp image/raster/samples.cpp)
add_subdirectory(plot)
