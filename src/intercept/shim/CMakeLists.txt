include(functions.cmake)
foreach(version IN LISTS opencl_versions)
    list(TRANSFORM opencl_${version} REPLACE "(.+)" " \\\\\n    FUNCTION(\\1)" OUTPUT_VARIABLE entries)
    list(JOIN entries "" entries)
    string(APPEND function_list "${entries}")
    string(APPEND version_nodes "OPENCL_${version} { global: ${opencl_${version}}; local: *; };\n")
endforeach()
# Older headers have no place for this one in their table, so exports.cpp spells it out.
string(APPEND version_nodes "OPENCL_3.1 { global: clGetKernelSuggestedLocalWorkSize; local: *; };\n")
file(CONFIGURE OUTPUT opencl_functions.hpp
     CONTENT "#pragma once\n#define CLARION_FOR_EACH_OPENCL_FUNCTION(FUNCTION)@function_list@\n" @ONLY)
file(CONFIGURE OUTPUT exports.map CONTENT "@version_nodes@" @ONLY)

# Makes a library that defines dispatch_for() into a libOpenCL.so.1.
add_library(clarion_shim_exports OBJECT exports.cpp)
target_include_directories(clarion_shim_exports
    PUBLIC ${PROJECT_SOURCE_DIR}/src ${OpenCL_INCLUDE_DIRS} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(clarion_shim_exports PUBLIC ${CMAKE_DL_LIBS})
target_link_options(clarion_shim_exports
    INTERFACE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map LINKER:-z,nodelete)

add_library(clarion_shim SHARED shim.cpp loader_search.cpp)
target_link_libraries(clarion_shim PRIVATE clarion_shim_exports clarion_channel Threads::Threads)
set_target_properties(clarion_shim PROPERTIES
    OUTPUT_NAME OpenCL SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${parts_folder}/front INSTALL_RPATH "")
clarion_install(TARGETS clarion_shim LIBRARY DESTINATION ${parts_install_folder}/front)
