clarion_add_test(map map_test.cpp)
