# scripts/test-windows builds this against the zip.
cmake_minimum_required(VERSION 3.22)
project(app CXX)

find_package(clarion REQUIRED)
add_executable(app app.cpp)
target_link_libraries(app PRIVATE clarion::clarion)
clarion_add_kernels(app twice.cl)
