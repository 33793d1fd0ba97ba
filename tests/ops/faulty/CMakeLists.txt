# The operators on drivers that are made to be wrong, or mean.
clarion_add_test(faulty blur_test.cpp idw_test.cpp map_test.cpp scan_test.cpp self_test_test.cpp ../idw/scene.cpp
    SLOW Reduce* Blur*GroupLimit *TheGpuKernelsGoWrong *TwoPasses* *TallWindow*
        */near_samples */no_value_at_all */own_place)
target_link_libraries(test_faulty PRIVATE faulty_driver)

# Again where the device's own limit is as low.
add_test(NAME small_groups COMMAND test_faulty --gtest_brief=1 --gtest_filter=*GroupLimit*-Blur*:Reduce*)
add_test(NAME slow_small_groups COMMAND test_faulty --gtest_brief=1 --gtest_filter=Blur*GroupLimit*:Reduce*GroupLimit*
    CONFIGURATIONS Whole)
set_tests_properties(small_groups slow_small_groups PROPERTIES ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=64)
