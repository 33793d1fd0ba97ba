# What runs inside the checked process.
clarion_add_check_part(report call_stack.cpp finding.cpp journal.cpp loaded_module.cpp)
target_link_libraries(clarion_check_report PRIVATE ${CMAKE_DL_LIBS})
