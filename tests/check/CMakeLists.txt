add_subdirectory(tool)
add_subdirectory(host)
add_subdirectory(kernel)
