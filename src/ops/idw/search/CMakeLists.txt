clarion_add_part(idw_search
    SOURCES careful_pass.cpp host_search.cpp measure.cpp neighbourhood.cpp sample_tree.cpp search_pass.cpp
            search_plan.cpp self_tests.cpp target_order.cpp tree_search.cpp turned_box.cpp twins.cpp
    KERNELS ../idw_sum.cl idw_careful.cl idw_measure.cl idw_search.cl idw_select.cl idw_walk.cl)
# The host must round distances exactly as the kernels do.
target_compile_options(clarion_idw_search PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
