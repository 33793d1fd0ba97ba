clarion_add_part(blur
    SOURCES blur.cpp launch.cpp plan.cpp reference.cpp
    KERNELS blur_cpu.cl blur_gpu.cl blur_wide.cl mirror.cl)
