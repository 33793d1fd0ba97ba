clarion_add_test(scan histogram_test.cpp scan_test.cpp SLOW *Slow*)
