clarion_add_check(uninit FLAG "Also check for reads of memory that nothing wrote" KINDS uninitialized
    NEEDS provenance accesses shadow votes REWRITER rewriter.cpp DEVICE uninit.cl unwritten_pixels.cl
    HOST host.cpp TOOL host.cpp)
