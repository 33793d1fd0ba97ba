clarion_add_check(bounds KINDS out-of-bounds misaligned read-only-write write-only-read
    NEEDS provenance REWRITER reads.cpp rewriter.cpp DEVICE bounds.cl HOST host.cpp)
clarion_add_check(runaway REWRITER counted.cpp loops.cpp rewriter.cpp DEVICE runaway.cl HOST host.cpp)
