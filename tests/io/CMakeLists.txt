clarion_add_test(io cell_test.cpp points_test.cpp points_property_test.cpp target_columns_test.cpp)
target_link_libraries(test_io PRIVATE clarion_io)

# libvips reads the maps back.
if(CLARION_WITH_PANGO AND CLARION_WITH_VIPS)
    clarion_add_test(io_map map_picture_test.cpp map_ticks_test.cpp ${PROJECT_SOURCE_DIR}/src/io/plot/ticks.cpp)
    target_link_libraries(test_io_map PRIVATE clarion_io PkgConfig::VIPS)
endif()
if(CLARION_WITH_GDAL)
    target_sources(test_io PRIVATE gis_points_test.cpp)
    target_link_libraries(test_io PRIVATE PkgConfig::GDAL)
endif()
