clarion_add_part(blur
    SOURCES
        blur.cpp checks.cpp group_rows.cpp host_rows.cpp image.cpp job.cpp launch.cpp reference.cpp
        cpu.cpp cpu_plan.cpp
        gpu.cpp gpu_plan.cpp wide.cpp
        self_test.cpp strips.cpp
    KERNELS
        blur_axis.cl blur_samples.cl
        blur_cpu.cl blur_cpu_border.cl blur_cpu_count_names.cl blur_cpu_divide.cl blur_cpu_floats.cl
        blur_cpu_gaps.cl blur_cpu_integers.cl blur_cpu_macros.cl blur_cpu_slide.cl blur_cpu_vectors.cl
        blur_divide.cl blur_gpu_columns.cl blur_gpu_floats.cl blur_gpu_integers.cl blur_gpu_mask.cl
        blur_gpu_rows.cl blur_runs.cl blur_wide.cl)
