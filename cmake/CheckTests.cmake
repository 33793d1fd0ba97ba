# clarion_check_tests() runs a project's tests under `clarion check`. docs/ci.md describes it.
#
# CMake cannot change a test's command, and does not yet know the tests that are discovered after the build. So this
# file only has CTest read WrapTests.cmake first, with a script of settings for each directory.
cmake_policy(VERSION 3.22...3.31)

function(clarion_check_tests)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "INCLUDE;EXCLUDE" OPTIONS)
    list(REMOVE_ITEM arg_KEYWORDS_MISSING_VALUES OPTIONS)
    get_property(is_repeated DIRECTORY PROPERTY _clarion_checks_tests SET)
    if(DEFINED arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "Expected clarion_check_tests([INCLUDE regex] [EXCLUDE regex] [OPTIONS option...]), "
                            "but got '${ARGV}'")
    elseif(is_repeated)
        message(FATAL_ERROR "clarion_check_tests() was already called in this directory")
    elseif(NOT TARGET clarion::cli OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
        message(FATAL_ERROR "clarion_check_tests() needs Linux, and a find_package(clarion) in this directory or "
                            "above it that finds a Clarion with its command")
    endif()
    set_property(DIRECTORY PROPERTY _clarion_checks_tests ON)

    # A trial, since a bad option gives the status 2, which a test with WILL_FAIL would take for a pass.
    get_target_property(clarion clarion::cli LOCATION)
    set(checker "${clarion}" check --ctest ${arg_OPTIONS})
    execute_process(COMMAND ${checker} --allow-empty -- sh -c "exit 42"
        WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" RESULT_VARIABLE status ERROR_VARIABLE errors)
    if(NOT status EQUAL 42)
        message(FATAL_ERROR "clarion_check_tests() cannot run the checker (${status}):\n${errors}")
    endif()

    set(wrapper "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WrapTests.cmake")
    set(settings "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/clarion_check_tests.cmake")
    string(CONFIGURE [===[
include([==[@wrapper@]==])
set(_clarion_checker [==[@checker@]==])
set(_clarion_include [==[@arg_INCLUDE@]==])
set(_clarion_exclude [==[@arg_EXCLUDE@]==])
set(_clarion_caller [==[@CMAKE_CURRENT_BINARY_DIR@]==])
]===] script @ONLY)
    file(WRITE "${settings}" "${script}")

    # CTest may start in any directory. Above this one, the wrapper keeps the settings from reaching its siblings.
    get_directory_property(parent PARENT_DIRECTORY)
    while(parent)
        _clarion_read_first("${parent}" "${wrapper}")
        get_directory_property(parent DIRECTORY "${parent}" PARENT_DIRECTORY)
    endwhile()
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _clarion_cover_directories
        [==[${settings}]==] [==[${arg_INCLUDE}]==] [==[${arg_EXCLUDE}]==])")
endfunction()

# Has CTest read the script before anything that adds the directory's tests.
function(_clarion_read_first directory script)
    get_property(first DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILE)
    get_property(rest DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILES)
    set_property(DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILE)
    set_property(DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILES "${script}" ${first} ${rest})
endfunction()

# Gives the subdirectories, at any depth and in CTest's order, that have no clarion_check_tests() of their own.
function(_clarion_covered_below directory result)
    set(covered "")
    get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
    foreach(child IN LISTS children)
        get_property(has_own DIRECTORY "${child}" PROPERTY _clarion_checks_tests)
        if(NOT has_own)
            _clarion_covered_below("${child}" below)
            list(APPEND covered "${child}" ${below})
        endif()
    endforeach()
    set(${result} "${covered}" PARENT_SCOPE)
endfunction()

# Runs when the calling directory has been read to its end.
function(_clarion_cover_directories settings include exclude)
    _clarion_covered_below("${CMAKE_CURRENT_BINARY_DIR}" directories)
    set(tests "")
    set(last_to_discover "${CMAKE_CURRENT_BINARY_DIR}")
    foreach(directory IN LISTS CMAKE_CURRENT_BINARY_DIR directories)
        get_property(scripts DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILES)
        if(scripts)
            set(last_to_discover "${directory}")
        endif()
        get_property(more DIRECTORY "${directory}" PROPERTY TESTS)
        list(APPEND tests ${more})
        _clarion_read_first("${directory}" "${settings}")
    endforeach()

    # A mistyped INCLUDE must not leave all tests unchecked. Only CTest can tell whether a discovered one matches.
    if(NOT include STREQUAL "")
        list(FILTER tests INCLUDE REGEX "${include}")
        if(NOT exclude STREQUAL "")
            list(FILTER tests EXCLUDE REGEX "${exclude}")
        endif()
        if(tests STREQUAL "")
            set(script "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/clarion_expect_match.cmake")
            file(WRITE "${script}" "_clarion_expect_match()\n")
            set_property(DIRECTORY "${last_to_discover}" APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
        endif()
    endif()
endfunction()
