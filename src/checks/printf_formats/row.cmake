clarion_add_check(printf_formats KINDS printf-format REWRITER format.cpp rewriter.cpp HOST host.cpp)
