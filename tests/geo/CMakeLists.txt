clarion_add_test(geo default_grid_test.cpp far_targets_test.cpp)
target_link_libraries(test_geo PRIVATE clarion_geo)
