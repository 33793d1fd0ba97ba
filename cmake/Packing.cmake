# `cpack` makes one Debian package of the library, its headers and the command; `cpack -G TXZ` makes an archive.
set(CPACK_GENERATOR DEB)
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
string(TOLOWER ${CPACK_SYSTEM_NAME} CPACK_SYSTEM_NAME)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git" "^${PROJECT_BINARY_DIR}/")

set(CPACK_PACKAGE_CONTACT "The Clarion authors" CACHE STRING "The maintainer that the Debian package names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenCL checker, C++ runtime and tuned operators")
set(CPACK_PACKAGE_DESCRIPTION [[
Clarion finds the faulty line in any OpenCL program, unmodified and on its
real device. It is also a C++20 runtime with checked launches, a mean filter,
inverse-distance interpolation and an element-wise map.]])
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/BeforePacking.cmake)

# This reads every ELF file, so it also finds what the modules and the checker's tools need.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The headers include <CL/cl.h>, and programs link with -lOpenCL.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-opencl-dev | opencl-dev")
if(CLARION_BUILD_CLI AND NOT CLARION_WITH_CLANG)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", binutils")  # The checker then takes host lines from addr2line.
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang, cmake, g++, pkg-config")

include(CPack)
