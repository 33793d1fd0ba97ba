clarion_add_part(ops SOURCES self_test.cpp KERNELS long_loop.cl)
