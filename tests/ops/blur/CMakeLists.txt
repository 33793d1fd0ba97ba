clarion_add_test(blur blur_test.cpp plan_test.cpp)
