# It is preloaded into every process of a run, so it needs only the C library and is never sanitized. It is always
# optimised: sanitizers judge a block by who called them, which only a tail call keeps.
add_library(clarion_heap MODULE allocator.cpp operators.cpp)
target_include_directories(clarion_heap PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(clarion_heap PRIVATE
    -O2 -fno-sanitize=all -fno-builtin -fsized-deallocation -fno-exceptions -funwind-tables -U_GLIBCXX_ASSERTIONS)
target_link_options(clarion_heap PRIVATE -fno-sanitize=all LINKER:--as-needed LINKER:-z,now)
target_link_libraries(clarion_heap PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(clarion_heap PROPERTIES CXX_VISIBILITY_PRESET hidden DISABLE_PRECOMPILE_HEADERS ON
    LIBRARY_OUTPUT_DIRECTORY ${parts_folder}/front INSTALL_RPATH "" SKIP_BUILD_RPATH ON)
add_dependencies(clarion_layer clarion_heap)
clarion_install(TARGETS clarion_heap LIBRARY DESTINATION ${parts_install_folder}/front)
