clarion_add_test(cli main_test.cpp)
add_dependencies(test_cli clarion_cli)
