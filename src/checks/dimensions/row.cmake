clarion_add_check(dimensions KINDS launch-dims
    NEEDS provenance REWRITER rewriter.cpp DEVICE dimensions.cl write_count.h HOST host.cpp TOOL host.cpp)
