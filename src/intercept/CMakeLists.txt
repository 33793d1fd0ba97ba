add_library(clarion_intercept OBJECT
    call.cpp command.cpp dispatch.cpp entry.cpp handles.cpp host_spans.cpp routes.cpp
    command_buffers/recording.cpp command_buffers/replay.cpp command_buffers/revision.cpp
    handlers/arguments.cpp handlers/build_callback.cpp handlers/events.cpp handlers/extension_calls.cpp
    handlers/extension_functions.cpp handlers/lifetimes.cpp handlers/memory.cpp handlers/programs.cpp
    handlers/usm.cpp mirror/mirror.cpp mirror/parameters.cpp mirror/registry.cpp mirror/settings.cpp
    source_fallback/rehearsal.cpp source_fallback/source_fallback.cpp)
target_link_libraries(clarion_intercept PUBLIC clarion_channel Threads::Threads ${CMAKE_DL_LIBS})
target_sources(clarion_intercept INTERFACE $<TARGET_OBJECTS:clarion_base>)
set_target_properties(clarion_intercept PROPERTIES CXX_VISIBILITY_PRESET hidden)

# A layer is never unloaded: drivers hold its callbacks, and its tools run at the very end of the process.
target_link_options(clarion_intercept INTERFACE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete LINKER:--no-undefined)

# The checks and the tools add its files.
add_library(clarion_layer MODULE)
target_link_libraries(clarion_layer PRIVATE clarion_intercept)
set_target_properties(clarion_layer PROPERTIES
    CXX_VISIBILITY_PRESET hidden OUTPUT_NAME check_layer PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${parts_folder})
clarion_install(TARGETS clarion_layer LIBRARY DESTINATION ${parts_install_folder})

add_subdirectory(shim)
