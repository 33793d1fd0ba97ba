add_library(clarion_geo STATIC region.cpp)
target_compile_features(clarion_geo PUBLIC cxx_std_20)
target_include_directories(clarion_geo PUBLIC ${PROJECT_SOURCE_DIR}/src)
