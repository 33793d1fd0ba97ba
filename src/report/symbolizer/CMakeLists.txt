add_executable(clarion_symbolizer main.cpp)
target_link_libraries(clarion_symbolizer PRIVATE clarion_llvm)
set_target_properties(clarion_symbolizer PROPERTIES
    OUTPUT_NAME check_lines RUNTIME_OUTPUT_DIRECTORY ${parts_folder} INSTALL_RPATH "" INSTALL_RPATH_USE_LINK_PATH ON)
clarion_install(TARGETS clarion_symbolizer RUNTIME DESTINATION ${parts_install_folder})
