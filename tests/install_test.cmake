# Installs the build, moves the prefix, and uses it from there: the command, and a program of a user's own.
set(folder ${BUILD_DIR}/install-test)
file(REMOVE_RECURSE ${folder})
execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD_DIR} --prefix ${folder}/first
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
set(prefix "${folder}/moved here")
file(RENAME ${folder}/first ${prefix})

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${prefix}/bin/clarion demo hello)
if(WITH_VIPS)
    run(${prefix}/bin/clarion blur ${SOURCE_DIR}/tests/cases/blur/round_once.in.png -o out.png --radius 1 --validate)
endif()
run(${CXX} -std=c++20 ${SOURCE_DIR}/examples/square.cpp -I${prefix}/include -L${prefix}/${LIBDIR} -lclarion
    -Wl,-rpath,${prefix}/${LIBDIR} -o square)
run(${folder}/square)

# The checker finds its layer, its front and its rewriter in the moved prefix.
if(WITH_CLANG)
    run(${prefix}/bin/clarion check -- ${folder}/square)
    set(case oob_stencil_border)
    set(finding "out-of-bounds read in kernel 'smooth', line 4")
else()
    set(case transfer_read_past)
    set(finding "transfer_read_past.c:")
endif()
execute_process(COMMAND ${prefix}/bin/clarion check -- ${BUILD_DIR}/${BINDIR}/cases/${case}
                RESULT_VARIABLE status ERROR_VARIABLE report)
if(NOT status EQUAL 66 OR NOT report MATCHES "${finding}")
    message(FATAL_ERROR "the installed checker gave status ${status} for ${case}:\n${report}")
endif()
