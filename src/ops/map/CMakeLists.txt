clarion_add_part(map
    SOURCES arithmetic.cpp expression.cpp map.cpp result_type.cpp self_test.cpp shared_map.cpp
    KERNELS map.cl)
