# The operators on drivers that are made to be wrong, or mean.
clarion_add_test(faulty idw_test.cpp map_test.cpp self_test_test.cpp ../idw/scene.cpp)
target_link_libraries(test_faulty PRIVATE faulty_driver)
