clarion_add_part(ops
    SOURCES embedded_program.cpp host_inputs.cpp host_pieces.cpp self_test.cpp specialisation.cpp
    KERNELS long_loop.cl)
