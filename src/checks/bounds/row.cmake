clarion_add_check(bounds KINDS out-of-bounds misaligned read-only-write
    NEEDS provenance REWRITER rewriter.cpp DEVICE bounds.cl HOST host.cpp)
