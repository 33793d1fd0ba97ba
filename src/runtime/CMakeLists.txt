clarion_add_part(runtime SOURCES placeholder.cpp)
