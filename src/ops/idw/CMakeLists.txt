clarion_add_part(idw
    SOURCES arguments.cpp arrays.cpp cross_validation.cpp idw.cpp interpolation.cpp job.cpp kd_tree.cpp
            merged_samples.cpp places.cpp reference.cpp results.cpp stages.cpp tiled_pass.cpp tiled_plan.cpp tiles.cpp
            tiny_job.cpp
    KERNELS idw_stages.cl idw_sum.cl idw_tiled.cl idw_weight.cl)
add_subdirectory(fast)
