/* The range is a prime, so the driver can only make groups of one. */
#include "../check/common.h"

static const char *source =
    "__kernel void scale(__global const int *in, __global int *out, int factor)\n"
    "{\n"
    "    if (get_global_id(0) < 4194301)\n"
    "        out[get_global_id(0)] = factor * in[get_global_id(0)];\n"
    "}\n";

enum { N = 4194301 };
static cl_int data[N], result[N];

int main(void)
{
    open_device(0);
    fill_ramp(data, N);
    cl_kernel kernel = build_kernel(source, "scale", "");
    cl_mem in = make_buffer(CL_MEM_READ_WRITE, sizeof data, data);
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, sizeof data, NULL);

    for (int frame = 0; frame < 20; frame++) {
        const cl_int factor = -1;
        const cl_mem from = frame % 2 ? out : in, to = frame % 2 ? in : out;
        SET_ARG(kernel, 0, from);
        SET_ARG(kernel, 1, to);
        SET_ARG(kernel, 2, factor);
#ifdef FIXED
        launch(kernel, (N + 255) / 256 * 256, 256);
#else
        launch(kernel, N, 0);
#endif
    }
    download(out, sizeof result, result);
    EXPECT(result[N - 1] == 1 - N);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
