/* Each pixel is divided by its own length, so a black one gives 0 / 0 and a NaN is stored. */
#include "common.h"

static const char *source =
    "__kernel void chroma(__global const float4 *in, __global float4 *out)\n"
    "{\n"
    "    int i = get_global_id(0);\n"
#ifdef FIXED
    "    out[i] = in[i] / fmax(length(in[i]), 1e-6f);\n"
#else
    "    out[i] = in[i] / length(in[i]);\n"
#endif
    "}\n";

int main(void)
{
    open_device(0);
    cl_kernel kernel = build_kernel(source, "chroma", "");

    enum { N = 16 };
    cl_float data[N][4] = {{0}}, result[N][4];
    for (int i = 0; i < N; i++)
        data[i][0] = i;
    cl_mem in = make_buffer(CL_MEM_READ_ONLY, sizeof data, data);
    cl_mem out = make_buffer(CL_MEM_WRITE_ONLY, sizeof result, NULL);
    SET_ARG(kernel, 0, in);
    SET_ARG(kernel, 1, out);
    launch(kernel, N, 0);
    download(out, sizeof result, result);
    for (int i = 0; i < N; i++)
        EXPECT(result[i][1] == 0);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
