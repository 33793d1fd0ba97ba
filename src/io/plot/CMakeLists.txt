target_sources(clarion_io PRIVATE map_picture.cpp marks.cpp overview.cpp)

clarion_add_module(pango "Draw maps through Pango and cairo"
    PACKAGES pangocairo>=1.44
    NEEDS "pkg-config and libpango1.0-dev 1.44 or later"
    SOURCES canvas.cpp module.cpp ticks.cpp)
