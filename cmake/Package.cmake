# What lets other projects find Clarion: a CMake package, a pkg-config file, and what `cpack` makes.
include(CMakePackageConfigHelpers)

# The build tree gets the CMake package too, so that it serves as a prefix.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clarion)
set(built_package_folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cmake/clarion)
foreach(name IN ITEMS clarionConfig CheckTests EmbedKernels InlineIncludes WrapTests WriteKernelHeader)
    configure_file(${CMAKE_CURRENT_LIST_DIR}/${name}.cmake ${built_package_folder}/${name}.cmake COPYONLY)
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/${name}.cmake DESTINATION ${package_folder})
endforeach()
write_basic_package_version_file(${built_package_folder}/clarionConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${built_package_folder}/clarionConfigVersion.cmake DESTINATION ${package_folder})
export(EXPORT clarion NAMESPACE clarion:: FILE ${built_package_folder}/clarionTargets.cmake)
install(EXPORT clarion NAMESPACE clarion:: FILE clarionTargets.cmake DESTINATION ${package_folder})

# Its paths start from the file's own place, so that the prefix can be moved.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX
           BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE pc_to_prefix)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
           BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE pc_to_include)
configure_file(${CMAKE_CURRENT_LIST_DIR}/clarion.pc.in clarion.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/clarion.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/clarion RENAME copyright)
if(CLARION_NOTICES)  # A folder with the licences of what a portable build holds.
    install(DIRECTORY ${CLARION_NOTICES}/ DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/clarion/third-party)
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(${CMAKE_CURRENT_LIST_DIR}/Packing.cmake)
endif()
