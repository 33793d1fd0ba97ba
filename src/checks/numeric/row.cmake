clarion_add_check(numeric FLAG "Also check for integer division by zero (and no other arithmetic)" KINDS arithmetic
    REWRITER rewriter.cpp DEVICE numeric.cl HOST host.cpp)
