if(NOT CLARION_WITH_CLANG)
    return()
endif()

clarion_add_check_test(places places_test.cpp origin_test.cpp python_test.cpp
    SLOW Heartbeat.ReachesTheUser* *.IsNamedThoughTheProgramDiesAtOnce *.IsToldFromOneThatEnded* *.InASeries*)
target_link_libraries(test_check_places PRIVATE clarion_session nlohmann_json::nlohmann_json)
target_compile_definitions(test_check_places PRIVATE
    PLACES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(check_places_subject subject.cpp)
target_compile_options(check_places_subject PRIVATE -g -O0)
target_compile_definitions(check_places_subject PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(check_places_subject PRIVATE clarion::clarion clarion_channel)

add_library(gpu_layer MODULE gpu_layer.cpp)
target_include_directories(gpu_layer PRIVATE ${PROJECT_SOURCE_DIR}/src ${OpenCL_INCLUDE_DIRS})
set_target_properties(gpu_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(test_check_places check_places_subject gpu_layer)
