clarion_add_part(blur
    SOURCES
        blur.cpp checks.cpp host_rows.cpp image.cpp job.cpp launch.cpp reference.cpp self_test.cpp
        strips.cpp
        cpu/launch.cpp cpu/plan.cpp
        gpu/launch.cpp gpu/plan.cpp gpu/wide.cpp
    KERNELS
        blur_axis.cl blur_samples.cl
        cpu/blur_cpu.cl cpu/blur_cpu_border.cl cpu/blur_cpu_count_names.cl cpu/blur_cpu_divide.cl
        cpu/blur_cpu_floats.cl cpu/blur_cpu_gaps.cl cpu/blur_cpu_integers.cl cpu/blur_cpu_macros.cl
        cpu/blur_cpu_slide.cl cpu/blur_cpu_vectors.cl
        gpu/blur_divide.cl gpu/blur_gpu_columns.cl gpu/blur_gpu_floats.cl gpu/blur_gpu_integers.cl
        gpu/blur_gpu_mask.cl gpu/blur_gpu_rows.cl gpu/blur_runs.cl gpu/blur_wide.cl)
