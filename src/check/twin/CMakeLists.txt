clarion_add_check_part(twin twin.cpp)
