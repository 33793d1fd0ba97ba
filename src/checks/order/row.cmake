clarion_add_check(order TOOL tool.cpp)
target_sources(clarion_layer PRIVATE common/timeline.cpp)
