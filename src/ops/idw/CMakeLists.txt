clarion_add_part(idw
    SOURCES arguments.cpp cross_validation.cpp idw.cpp interpolation.cpp places.cpp plan.cpp reference.cpp stages.cpp
            tiled_pass.cpp tiles.cpp
    KERNELS idw_stages.cl idw_sum.cl idw_tiled.cl idw_weight.cl)
add_subdirectory(fast)
