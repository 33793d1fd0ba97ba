/* A kernel with one index is launched over 16 by 16, so it writes the first row 16 times and no other. */
#include "common.h"

static const char *source =
    "__kernel void twice(__global const int *in, __global int *out)\n"
    "{\n"
    "    int i = get_global_id(0);\n"
    "    out[i] = 2 * in[i];\n"
    "}\n";

int main(void)
{
    open_device(0);
    cl_kernel kernel = build_kernel(source, "twice", "");

    enum { SIDE = 16, N = SIDE * SIDE };
    cl_int data[N], result[N];
    fill_ramp(data, N);
    cl_mem in = make_buffer(CL_MEM_READ_ONLY, sizeof data, data);
    cl_mem out = make_buffer(CL_MEM_WRITE_ONLY, sizeof data, data);
    SET_ARG(kernel, 0, in);
    SET_ARG(kernel, 1, out);
#ifdef FIXED
    launch(kernel, N, 0);
#else
    size_t global[2] = {SIDE, SIDE};
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, global, NULL, 0, NULL, NULL));
#endif
    download(out, sizeof result, result);
    for (int i = 0; i < N; i++)
        EXPECT(result[i] == 2 * i);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
