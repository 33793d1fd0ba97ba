add_library(faulty_driver SHARED faulty_driver.cpp)
target_include_directories(faulty_driver PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(faulty_driver PRIVATE clarion ${CMAKE_DL_LIBS})

# PoCL 3 knows its CPU device only as pthread, and later versions still take that name.
set(test_environment "CLARION_NO_CACHE=1;POCL_DEVICES=pthread pthread")
clarion_add_test(group
    operators_test.cpp schedule_test.cpp share_test.cpp short_job_test.cpp simulation.cpp ../ops/idw/scene.cpp)
target_link_libraries(test_group PRIVATE faulty_driver)
