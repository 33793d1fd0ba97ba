clarion_add_check(uninit FLAG "Also check for reads of memory that nothing wrote" KINDS uninitialized
    NEEDS provenance accesses shadow votes REWRITER rewriter.cpp DEVICE uninit.cl HOST host.cpp TOOL host.cpp)
