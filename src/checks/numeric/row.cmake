clarion_add_check(numeric
    FLAG "Also check for integer overflow, division by zero, bad conversions, and where stored NaNs were made"
    KINDS arithmetic nan NEEDS provenance
    REWRITER floats.cpp integers.cpp number.cpp origins.cpp rewriter.cpp
    DEVICE arithmetic.cl nan.cl origin.h HOST host.cpp)
