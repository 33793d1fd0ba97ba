/* As much of an OpenCL 3.1 loader as opencl_3_1.c and the shim need. It has no platform. */
#include <stddef.h>

int clGetPlatformIDs(unsigned capacity, void* platforms, unsigned* count) {
    (void)capacity, (void)platforms, (void)count;
    return -1001;
}

int clGetKernelSuggestedLocalWorkSize(void* queue, void* kernel, unsigned dimensions, const size_t* offset,
                                      const size_t* global, size_t* local) {
    (void)queue, (void)kernel, (void)dimensions, (void)offset;
    *local = *global / 2;
    return 0;
}
