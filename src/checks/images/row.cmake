clarion_add_check(images KINDS out-of-bounds image-format arg-alias arg-type read-only-write write-only-read
    REWRITER access.cpp rewriter.cpp DEVICE images.cl image_bits.h HOST aliases.cpp host.cpp image.cpp)
