clarion_add_test(windows system_test.cpp)
add_executable(windows_exits exits.cpp ${PROJECT_SOURCE_DIR}/src/base/system/windows/signals.cpp)
target_include_directories(windows_exits PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(windows_exits PRIVATE clarion)
add_dependencies(test_windows windows_exits)

# Linux's Python tests the command through a script that starts it under Wine.
if(CLARION_BUILD_CLI AND CMAKE_CROSSCOMPILING_EMULATOR)
    set(launcher ${CMAKE_CURRENT_BINARY_DIR}/clarion)
    file(GENERATE OUTPUT ${launcher}
        CONTENT "#!/bin/sh\nexec ${CMAKE_CROSSCOMPILING_EMULATOR} \"$<TARGET_FILE:clarion_cli>\" \"$@\"\n"
        FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    set(files test_build.py test_npy.py test_run.py test_tune.py test_windows.py)
    list(TRANSFORM files PREPEND ../cli/shell/)
    clarion_add_pytest(cli_shell ${files} SLOW
        ENVIRONMENT CLARION_PROGRAM=${launcher} CLARION_UNDER_WINE=ON CLARION_WITH_VIPS=OFF CLARION_WITH_CLANG=OFF)
endif()
