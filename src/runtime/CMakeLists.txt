clarion_add_part(runtime SOURCES files.cpp)
