clarion_add_check(order KINDS command-race
    NEEDS provenance REWRITER analysis.cpp rewriter.cpp DEVICE footprint.cl footprint_layout.h
    HOST host.cpp overlaps.cpp tracker.cpp zeroed_words.cpp TOOL footprint.cpp history.cpp open_maps.cpp tool.cpp)
target_sources(clarion_layer PRIVATE common/timeline.cpp)
clarion_add_check(shared_kernels KINDS shared-kernel TOOL tool.cpp)
