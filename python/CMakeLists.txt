find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3.1 CONFIG REQUIRED)

# With nanobind's own code in the package nanobind-backend, one module serves every Python from 3.10 on.
nanobind_add_module(clarion_python BACKEND_MODULE nanobind_backend NB_SUPPRESS_WARNINGS PROTECT_STACK
    src/array.cpp
    src/blur.cpp
    src/buffer.cpp
    src/context.cpp
    src/device_choice.cpp
    src/devices.cpp
    src/errors.cpp
    src/expression.cpp
    src/frames.cpp
    src/gil.cpp
    src/histogram.cpp
    src/idw.cpp
    src/idw_samples.cpp
    src/keep_alive.cpp
    src/kernels.cpp
    src/launch.cpp
    src/lent_arrays.cpp
    src/map.cpp
    src/module.cpp
    src/operand.cpp
    src/profiler.cpp
    src/reduce.cpp
    src/scan.cpp
    src/texture.cpp
    src/transfers.cpp
    src/values.cpp)
target_include_directories(clarion_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(clarion_python PRIVATE clarion::clarion fmt::fmt Python::NumPy)
target_compile_definitions(clarion_python PRIVATE CLARION_VERSION="${PROJECT_VERSION}")
add_custom_command(OUTPUT docstrings.hpp DEPENDS docstrings.py clarion/_core.pyi VERBATIM
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND Python::Interpreter docstrings.py clarion/_core.pyi ${CMAKE_CURRENT_BINARY_DIR}/docstrings.hpp)
target_sources(clarion_python PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/docstrings.hpp)
target_include_directories(clarion_python PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
if(TARGET clarion_captured)
    target_sources(clarion_python PRIVATE src/captures.cpp)
    target_link_libraries(clarion_python PRIVATE clarion_captured)
    target_compile_definitions(clarion_python PRIVATE CLARION_WITH_CAPTURES)
endif()

# With this folder of the build tree on PYTHONPATH, `import clarion` works.
set(package ${CMAKE_CURRENT_BINARY_DIR}/clarion)
set_target_properties(clarion_python PROPERTIES
    OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH "$ORIGIN/${CMAKE_INSTALL_LIBDIR}")
foreach(file __init__.py _capture.py _channels.py _core.pyi _cross_validation.py _dask_reduce.py _frames.py
        _indexing.py _inputs.py _profiler.py _pyopencl.py dask.py py.typed)
    configure_file(clarion/${file} ${package}/${file} COPYONLY)
endforeach()
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/clarion_tools ${CMAKE_CURRENT_BINARY_DIR}/clarion_tools SYMBOLIC)
file(CREATE_LINK ../../${CMAKE_INSTALL_BINDIR} ${package}/bin SYMBOLIC)

if(SKBUILD)
    install(TARGETS clarion_python LIBRARY DESTINATION .)
endif()
