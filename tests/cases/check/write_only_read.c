/* The input is created CL_MEM_WRITE_ONLY, as if the flag spoke of the host, and the kernel reads it. */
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

    enum { N = 64 };
    cl_int data[N], result[N];
    fill_ramp(data, N);
#ifdef FIXED
    cl_mem in = make_buffer(CL_MEM_READ_ONLY, sizeof data, data);
#else
    cl_mem in = make_buffer(CL_MEM_WRITE_ONLY, sizeof data, data);
#endif
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, sizeof result, NULL);
    SET_ARG(kernel, 0, in);
    SET_ARG(kernel, 1, out);
    launch(kernel, N, 0);
    download(out, sizeof result, result);
    for (int i = 0; i < N; i++)
        EXPECT(result[i] == 2 * i);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
