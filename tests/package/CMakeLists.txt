set(areas kernels subdirectory)
if(CLARION_INSTALL AND CLARION_BUILD_CLI)
    list(APPEND areas prefix)
    if(EXISTS /etc/debian_version)
        list(APPEND areas deb)
    endif()
endif()
foreach(area IN LISTS areas)
    # dpkg-shlibdeps takes half a minute over LLVM and GDAL.
    set(configurations)
    if(area STREQUAL deb)
        set(configurations CONFIGURATIONS Whole)
    endif()
    add_test(NAME package_${area} ${configurations} COMMAND
        /usr/bin/python3 -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_${area}.py)
    set_tests_properties(package_${area} PROPERTIES TIMEOUT 900 ENVIRONMENT
        "CLARION_BUILD_DIR=${PROJECT_BINARY_DIR};CLARION_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
endforeach()
