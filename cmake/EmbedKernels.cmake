# clarion_embed_kernels(TARGET name.cl ...) makes each file a std::string_view: after
# `#include "kernels/name.hpp"` its text is `clarion::kernels::name`.
#
# Run as a script, this file writes one such header.
if(CMAKE_SCRIPT_MODE_FILE)
    file(READ ${SOURCE} text)
    get_filename_component(name ${SOURCE} NAME_WE)
    file(WRITE ${HEADER}
        "#pragma once\n#include <string_view>\nnamespace clarion::kernels {\n"
        "inline constexpr std::string_view ${name} = R\"opencl(#line 1 \"${name}.cl\"\n${text})opencl\";\n}\n")
    return()
endif()

function(clarion_embed_kernels target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
    foreach(source IN LISTS ARGN)
        get_filename_component(source ${source} ABSOLUTE)
        get_filename_component(name ${source} NAME_WE)
        set(header ${folder}/kernels/${name}.hpp)
        add_custom_command(
            OUTPUT ${header}
            COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DHEADER=${header} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${source} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            COMMENT "Embedding ${name}.cl"
            VERBATIM)
        target_sources(${target} PRIVATE ${header})
    endforeach()
    target_include_directories(${target} PRIVATE ${folder})
endfunction()
