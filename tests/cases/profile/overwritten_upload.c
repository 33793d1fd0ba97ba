/* An array is uploaded to a buffer that a fill then overwrites. */
#include "../check/common.h"

static const char *source =
    "__kernel void scale(__global const int *in, __global int *out, int factor)\n"
    "{\n"
    "    out[get_global_id(0)] = factor * in[get_global_id(0)];\n"
    "}\n";

enum { N = 1 << 22 };
static cl_int data[N], result[N];

static void scale(cl_kernel kernel, cl_mem in, cl_mem out, cl_int factor, size_t group)
{
    SET_ARG(kernel, 0, in);
    SET_ARG(kernel, 1, out);
    SET_ARG(kernel, 2, factor);
    launch(kernel, N, group);
}

int main(void)
{
    open_device(0);
    fill_ramp(data, N);
    cl_kernel kernel = build_kernel(source, "scale", "");
    cl_mem in = make_buffer(CL_MEM_READ_WRITE, sizeof data, NULL);
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, sizeof data, NULL);

    for (cl_int frame = 0; frame < 40; frame++) {
#ifndef FIXED
        CHECK(clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));
#endif
        CHECK(clEnqueueFillBuffer(queue, in, &frame, sizeof frame, 0, sizeof data, 0, NULL, NULL));
        scale(kernel, in, out, 2, 256);
    }
    download(out, sizeof result, result);
    EXPECT(result[N - 1] == 78);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
