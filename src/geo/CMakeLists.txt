add_library(clarion_geo STATIC clip.cpp crs.cpp default_grid.cpp far_targets.cpp grid.cpp metric.cpp region.cpp)
target_link_libraries(clarion_geo PUBLIC clarion_io PRIVATE fmt::fmt)
