add_library(clarion_layer MODULE
    arguments.cpp build_callback.cpp build_log.cpp bypass.cpp call.cpp entry.cpp events.cpp explain.cpp
    explain_kernel.cpp explain_launch.cpp explain_memory.cpp explain_platform.cpp explain_transfer.cpp
    extension_calls.cpp extension_functions.cpp
    float_bits.cpp intercept.cpp launch.cpp leaks.cpp lifetimes.cpp mirror.cpp parameters.cpp programs.cpp
    ranges.cpp registry.cpp routes.cpp screen.cpp svm.cpp transfers.cpp wording.cpp writes.cpp)
target_include_directories(clarion_layer PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(clarion_layer PRIVATE clarion_instrumented clarion_channel Threads::Threads ${CMAKE_DL_LIBS})

# It is never unloaded: drivers hold its callbacks, and it judges leaks at the very end of the process.
target_link_options(clarion_layer PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete LINKER:--no-undefined)
set_target_properties(clarion_layer PROPERTIES
    OUTPUT_NAME check_layer PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${parts_folder})
clarion_install(TARGETS clarion_layer LIBRARY DESTINATION ${parts_install_folder})

add_subdirectory(shim)
