clarion_add_part(idw_search
    SOURCES balanced_tree.cpp careful_pass.cpp coincident_samples.cpp device_tree.cpp host_search.cpp
            measure.cpp neighbourhood.cpp oriented_box.cpp search_pass.cpp search_plan.cpp target_order.cpp
            tree_search.cpp
    KERNELS ../idw_sum.cl idw_careful.cl idw_measure.cl idw_search.cl idw_select.cl idw_walk.cl)
# The host must round distances exactly as the kernels do.
target_compile_options(clarion_idw_search PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
