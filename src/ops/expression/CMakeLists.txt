clarion_add_part(expression
    SOURCES arithmetic.cpp inputs.cpp result_type.cpp source.cpp stand_in.cpp syntax.cpp
    KERNELS halves.cl)
