/* Links the function that OpenCL 3.1 adds, and prints its answer. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                         const size_t* offset, const size_t* global, size_t* local);

int main(void) {
    const size_t global = 96;
    size_t local = 0;
    const cl_int status = clGetKernelSuggestedLocalWorkSize(NULL, NULL, 1, NULL, &global, &local);
    printf("status %d, size %zu\n", status, local);
    return 0;
}
