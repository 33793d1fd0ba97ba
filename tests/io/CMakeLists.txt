clarion_add_test(io cell_test.cpp points_test.cpp points_property_test.cpp target_columns_test.cpp)
target_link_libraries(test_io PRIVATE clarion_io)
