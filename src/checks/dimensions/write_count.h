// What a launch wrote to one argument. Both OpenCL C and C++ read this file.
typedef struct {
    uint bytes;  // It stops a little past INT_MAX.
    uint end;    // Past the furthest byte; it stops at UINT_MAX.
} __clarion_write_count;
