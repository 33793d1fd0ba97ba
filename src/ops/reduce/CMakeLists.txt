clarion_add_part(reduce
    SOURCES host_reduce.cpp plan.cpp reduce.cpp reducer.cpp self_test.cpp
    KERNELS reduce_cpu.cl reduce_gpu.cl reduce_pass.cl reduce_state.cl)
