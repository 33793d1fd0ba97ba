# CTest reads this before a project's tests, once CheckTests.cmake has arranged that. It replaces the commands that
# CTest's own files call; CMake keeps each original under its name with a leading underscore.
include_guard(GLOBAL)

# As a function, it gives each directory's settings a scope.
function(subdirs)
    _subdirs(${ARGV})
endfunction()

cmake_policy(PUSH)
cmake_policy(VERSION 3.22...3.25)

# A list would lose empty words and split others, so calls are put together from references to the arguments.
function(add_test name program)
    math(EXPR last "${ARGC} - 1")
    set(command "")
    foreach(index RANGE 1 ${last})
        string(APPEND command " \"\${ARGV${index}}\"")
    endforeach()

    # NOT_AVAILABLE stands for the command of a test that this configuration lacks.
    if(NOT _clarion_checker OR program STREQUAL "NOT_AVAILABLE" OR NOT name MATCHES "${_clarion_include}"
       OR (NOT "${_clarion_exclude}" STREQUAL "" AND name MATCHES "${_clarion_exclude}"))
        cmake_language(EVAL CODE "_add_test(\"\${name}\" ${command})")
        return()
    endif()
    cmake_language(EVAL CODE "_add_test(\"\${name}\" \${_clarion_checker} -- ${command})")
    set_tests_properties("${name}" PROPERTIES LABELS clarion-check)
    set_property(GLOBAL PROPERTY "_clarion_matched ${_clarion_caller}" ON)
endfunction()

# CMake 4.4's command. Its COMMAND both lists the tests and runs them, so that moves to the arguments of each.
function(discover_tests)
    math(EXPR last "${ARGC} - 1")
    set(command "")
    set(keyword "")
    set(call "")
    foreach(index RANGE ${last})
        set(word " \"\${ARGV${index}}\"")
        if(NOT _clarion_checker)
            string(APPEND call "${word}")
        elseif(index EQUAL 0)
            set(call "COMMAND env --")
        elseif(ARGV${index} STREQUAL "DISCOVERY_ARGS")
            set(keyword DISCOVERY_ARGS)
            string(APPEND call "${word}${command}")
        elseif(keyword STREQUAL "")
            string(APPEND command "${word}")
        elseif(ARGV${index} STREQUAL "TEST_ARGS")
            string(APPEND call "${word} \${_clarion_checker} --${command}")
        elseif(ARGV${index} STREQUAL "TEST_PROPERTIES")
            string(APPEND call "${word} LABELS clarion-check")
        else()
            string(APPEND call "${word}")
        endif()
    endforeach()
    cmake_language(EVAL CODE "_discover_tests(${call})")
endfunction()

function(_clarion_expect_match)
    get_property(has_matched GLOBAL PROPERTY "_clarion_matched ${_clarion_caller}")
    if(NOT has_matched)
        _add_test(clarion_check_tests_INCLUDE_MATCHES_NOTHING false)
    endif()
endfunction()

cmake_policy(POP)
