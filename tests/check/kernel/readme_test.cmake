# The report that the README opens with must be what the checker prints.
execute_process(COMMAND ${CLARION} check -- ${EXAMPLE} OUTPUT_VARIABLE out ERROR_VARIABLE report)
file(READ ${SOURCE_DIR}/README.md readme)
string(FIND "${readme}" "example_faulty_filter\n${out}${report}```" found)
if(found EQUAL -1)
    message(FATAL_ERROR "the README does not show this:\n${out}${report}")
endif()
