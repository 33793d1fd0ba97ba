include(CMakeFindDependencyMacro)
find_dependency(OpenCL)

# Found through the link /lib, the targets would look for their headers in /include.
get_filename_component(_clarion_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${_clarion_folder}/clarionTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CheckTests.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/EmbedKernels.cmake")

foreach(_clarion_component IN LISTS clarion_FIND_COMPONENTS)
    if(clarion_FIND_REQUIRED_${_clarion_component})
        set(clarion_FOUND FALSE)
        set(clarion_NOT_FOUND_MESSAGE "Clarion has no components, but '${_clarion_component}' was asked for")
    endif()
endforeach()
