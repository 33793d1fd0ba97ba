clarion_add_check(mappings TOOL tool.cpp)
