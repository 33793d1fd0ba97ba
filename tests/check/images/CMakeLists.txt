if(NOT CLARION_WITH_CLANG)
    return()
endif()

clarion_add_check_test(images format_test.cpp image_test.cpp programs.cpp
    ${PROJECT_SOURCE_DIR}/src/checks/printf_formats/format.cpp
    SLOW ImageCheckSlow.* *.FollowsEachWayToWritePixels *.FollowsANamedFormat*)
target_link_libraries(test_check_images PRIVATE fmt::fmt)
target_compile_definitions(test_check_images PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
