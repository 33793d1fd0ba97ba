clarion_add_part(idw_fast
    SOURCES chebyshev.cpp cluster_tree.cpp device_sums.cpp fast_pass.cpp fast_plan.cpp joined_tables.cpp
            patches.cpp schedule.cpp space.cpp top_levels.cpp
    KERNELS ../idw_weight.cl idw_charges.cl idw_chebyshev.cl idw_distance.cl idw_fast.cl idw_tables.cl)
