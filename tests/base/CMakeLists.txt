clarion_add_test(base build_options_test.cpp store_test.cpp)
