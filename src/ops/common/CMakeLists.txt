clarion_add_part(ops SOURCES embedded_program.cpp self_test.cpp specialisation.cpp KERNELS long_loop.cl)
