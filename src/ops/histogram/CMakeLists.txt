clarion_add_part(histogram
    SOURCES binning.cpp counter.cpp edges.cpp histogram.cpp keys.cpp self_test.cpp
    KERNELS ../common/vectors.cl histogram_bins.cl histogram_cpu.cl histogram_extremes.cl histogram_gpu.cl)
# NumPy rounds after each product, and the edges must be its own.
target_compile_options(clarion_histogram PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off>)
