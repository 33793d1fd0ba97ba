# Its users bring clarion_base's objects, as the layer and the library do.
clarion_add_tool_part(captured
    blake2b.cpp directives.cpp files.cpp flatten.cpp folder.cpp gather.cpp manifest.cpp manifest_reader.cpp options.cpp
    writer.cpp)
target_link_libraries(clarion_captured PRIVATE nlohmann_json::nlohmann_json)
if(WIN32)
    target_link_libraries(clarion_captured PRIVATE clarion)  # An import library must follow its users.
endif()
