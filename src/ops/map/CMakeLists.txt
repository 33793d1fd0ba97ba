clarion_add_part(map SOURCES map.cpp self_test.cpp shared_map.cpp KERNELS map.cl)
