enable_language(C)
find_package(nlohmann_json REQUIRED)

add_library(clarion_check_test_support STATIC support/checked_run.cpp)
target_link_libraries(clarion_check_test_support PUBLIC clarion_test_support PRIVATE nlohmann_json::nlohmann_json)
clarion_compile_quickly(clarion_check_test_support)

# A test, test_check_NAME, that runs programs under the checker. The command brings the checker's parts with it.
function(clarion_add_check_test name)
    clarion_add_test(check_${name} ${ARGN})
    target_link_libraries(test_check_${name} PRIVATE clarion_check_test_support)
    add_dependencies(test_check_${name} clarion_cli)
endfunction()

add_subdirectory(tool)
add_subdirectory(host)
add_subdirectory(kernel)
