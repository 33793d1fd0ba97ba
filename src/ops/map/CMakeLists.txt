clarion_add_part(map SOURCES map.cpp KERNELS map.cl)
