# Runs a test program under the checker. It must pass, with no finding and every launch checked.
execute_process(COMMAND ${CLARION} check --races --uninit --json ${REPORT}
                        --suppress ${CMAKE_CURRENT_LIST_DIR}/deliberate_faults.txt
                        -- ${PROGRAM} --gtest_brief=1 --gtest_filter=${FILTER}
                COMMAND_ERROR_IS_FATAL ANY)
file(READ ${REPORT} report)
string(JSON checked GET "${report}" launches_checked)
if(checked EQUAL 0)
    message(FATAL_ERROR "the tests made no launch")
endif()
