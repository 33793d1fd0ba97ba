/* The kernel and the arrays of several cases. Define N first. */
#include "../check/common.h"

static const char *source =
    "__kernel void scale(__global const int *in, __global int *out, int factor)\n"
    "{\n"
    "    out[get_global_id(0)] = factor * in[get_global_id(0)];\n"
    "}\n";

static cl_int data[N], result[N];

static void scale(cl_kernel kernel, cl_mem in, cl_mem out, cl_int factor, size_t group)
{
    SET_ARG(kernel, 0, in);
    SET_ARG(kernel, 1, out);
    SET_ARG(kernel, 2, factor);
    launch(kernel, N, group);
}
