clarion_add_test(base store_test.cpp)
