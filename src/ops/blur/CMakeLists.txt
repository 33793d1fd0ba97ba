clarion_add_part(blur
    SOURCES
        blur.cpp checks.cpp host_rows.cpp image.cpp job.cpp launch.cpp reference.cpp self_test.cpp
        strips.cpp
        cpu/launch.cpp cpu/plan.cpp
        gpu/launch.cpp gpu/plan.cpp gpu/wide.cpp
    KERNELS
        blur_axis.cl blur_divide.cl blur_samples.cl
        gpu/blur_gpu_columns.cl gpu/blur_gpu_floats.cl gpu/blur_gpu_integers.cl
        gpu/blur_gpu_mask.cl gpu/blur_gpu_rows.cl gpu/blur_runs.cl gpu/blur_wide.cl)
# With what they include. They cannot be checked here, since they follow other pieces.
clarion_add_kernels(clarion_blur cpu/blur_cpu_floats.cl cpu/blur_cpu_integers.cl NO_CHECK)
