add_library(clarion SHARED)
add_library(clarion::clarion ALIAS clarion)
target_compile_features(clarion PUBLIC cxx_std_20)
target_include_directories(clarion PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(clarion
    PUBLIC OpenCL::OpenCL PRIVATE $<BUILD_INTERFACE:fmt::fmt> Threads::Threads ${CMAKE_DL_LIBS})
# A minor release keeps programs' source working, but may add members to the structs that they pass.
set_target_properties(clarion PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    target_link_options(clarion PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
endif()

# One part of the library, named clarion_NAME: its C++ sources and its kernels.
function(clarion_add_part name)
    cmake_parse_arguments(PARSE_ARGV 1 part "" "" "SOURCES;KERNELS")
    add_library(clarion_${name} OBJECT ${part_SOURCES})
    target_include_directories(clarion_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(clarion_${name} PRIVATE OpenCL::OpenCL fmt::fmt)
    clarion_embed_kernels(clarion_${name} ${part_KERNELS})
    target_sources(clarion PRIVATE $<TARGET_OBJECTS:clarion_${name}>)
endfunction()

add_subdirectory(base)
add_subdirectory(runtime)
add_subdirectory(runtime/group)
add_subdirectory(ops)
add_subdirectory(ops/map)
add_subdirectory(ops/blur)
add_subdirectory(ops/idw)
add_subdirectory(ops/idw/search)

clarion_install(TARGETS clarion EXPORT clarion INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
clarion_install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/clarion TYPE INCLUDE)

if(CLARION_BUILD_CLI)
    add_subdirectory(check)
    add_subdirectory(geo)
    add_subdirectory(io)
    add_subdirectory(cli)
endif()
