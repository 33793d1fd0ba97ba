add_executable(clarion_check_lines main.cpp)
target_link_libraries(clarion_check_lines PRIVATE clarion_llvm)
set_target_properties(clarion_check_lines PROPERTIES
    OUTPUT_NAME check_lines RUNTIME_OUTPUT_DIRECTORY ${check_folder} INSTALL_RPATH "" INSTALL_RPATH_USE_LINK_PATH ON)
clarion_install(TARGETS clarion_check_lines RUNTIME DESTINATION ${check_install_folder})
