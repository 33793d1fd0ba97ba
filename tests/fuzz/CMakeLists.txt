# scripts/fuzz builds readers.cpp with libFuzzer.
clarion_add_test(corpus corpus_test.cpp readers.cpp)
target_link_libraries(test_corpus PRIVATE clarion_captured clarion_io clarion_report clarion)
