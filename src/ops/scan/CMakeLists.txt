clarion_add_part(scan
    SOURCES scan.cpp scanner.cpp self_test.cpp
    KERNELS ../common/vectors.cl scan_cpu.cl scan_gpu.cl scan_gpu_tile.cl scan_look_back.cl scan_sums.cl)
