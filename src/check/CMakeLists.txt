find_package(nlohmann_json REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/Clang.cmake)

set(check_folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/clarion)
set(check_install_folder ${CMAKE_INSTALL_LIBDIR}/clarion)

# One part of the checker, named clarion_check_NAME. Parts end up inside other people's programs, so they
# export nothing.
function(clarion_add_check_part name)
    add_library(clarion_check_${name} STATIC ${ARGN})
    target_include_directories(clarion_check_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${OpenCL_INCLUDE_DIRS})
    target_link_libraries(clarion_check_${name} PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json)
    set_target_properties(clarion_check_${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endfunction()

add_subdirectory(report)
add_subdirectory(front)
add_subdirectory(twin)
add_subdirectory(instrument)
add_subdirectory(layer)
if(CLARION_WITH_CLANG)
    add_subdirectory(lines)
endif()
