add_library(clarion SHARED)
add_library(clarion::clarion ALIAS clarion)
target_compile_features(clarion PUBLIC cxx_std_20)
target_include_directories(clarion PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(clarion
    PUBLIC OpenCL::OpenCL PRIVATE $<BUILD_INTERFACE:fmt::fmt> Threads::Threads ${CMAKE_DL_LIBS})
# A minor release keeps programs' source working, but may add members to the structs that they pass.
set_target_properties(clarion PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(CMAKE_SYSTEM_NAME STREQUAL Linux OR MINGW)
    target_link_options(clarion PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
elseif(MSVC)
    set_target_properties(clarion PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)  # The headers declare no data.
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

# One part of the command or its tools, named clarion_NAME. Some end up inside other people's programs, so they
# export nothing and do not link the runtime.
function(clarion_add_tool_part name)
    add_library(clarion_${name} STATIC ${ARGN})
    target_include_directories(clarion_${name}
        PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${OpenCL_INCLUDE_DIRS})
    target_link_libraries(clarion_${name} PUBLIC fmt::fmt)
    set_target_properties(clarion_${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endfunction()

add_subdirectory(base)
add_subdirectory(runtime)
add_subdirectory(runtime/group)
add_subdirectory(ops/common)
add_subdirectory(ops/expression)
add_subdirectory(ops/map)
add_subdirectory(ops/reduce)
add_subdirectory(ops/blur)
add_subdirectory(ops/idw)
add_subdirectory(ops/idw/search)
add_subdirectory(ops/scan)
add_subdirectory(ops/histogram)

clarion_install(TARGETS clarion EXPORT clarion INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
clarion_install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/clarion TYPE INCLUDE)

if(CLARION_BUILD_CLI)
    find_package(nlohmann_json REQUIRED)
elseif(CLARION_BUILD_PYTHON)
    find_package(nlohmann_json QUIET)  # Without it, the package lacks only captures.
endif()
if(nlohmann_json_FOUND AND (CLARION_BUILD_CLI OR CLARION_BUILD_PYTHON))
    add_subdirectory(captured)
endif()

if(CLARION_BUILD_CLI)
    set(parts_folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/clarion)
    set(parts_install_folder ${CMAKE_INSTALL_LIBDIR}/clarion)
    add_compile_definitions(CLARION_PARTS_FROM_BIN="${bin_to_lib}/clarion")
    add_subdirectory(io)
    add_subdirectory(replay)
endif()

if(CLARION_BUILD_CLI AND clarion_has_tools)
    include(${PROJECT_SOURCE_DIR}/cmake/Clang.cmake)
    add_subdirectory(channel)
    add_subdirectory(rewrite)
    add_subdirectory(instrumented)
    add_subdirectory(intercept)
    add_subdirectory(checks)
    add_subdirectory(tools)
    add_subdirectory(report)
    add_subdirectory(session)
    add_subdirectory(geo)

    # These run once for a command or a build, and full optimisation would double their time to compile.
    foreach(part IN ITEMS report session unit)
        target_compile_options(clarion_${part} PRIVATE $<$<CONFIG:Release>:-O1>)
    endforeach()
endif()

if(CLARION_BUILD_CLI)
    add_subdirectory(cli)
endif()
