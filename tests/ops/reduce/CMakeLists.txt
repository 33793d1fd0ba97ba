clarion_add_test(reduce reduce_test.cpp SLOW WholeReduce*)
