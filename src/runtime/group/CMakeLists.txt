clarion_add_part(group SOURCES device_group.cpp dispatcher.cpp executor.cpp selector.cpp)
