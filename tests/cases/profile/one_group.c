/* A long kernel is launched as one group, which only one compute unit can run. */
#include "../check/common.h"

static const char *source =
    "__kernel void square(__global uint *out, uint count)\n"
    "{\n"
    "    for (uint item = get_global_id(0); item < count; item += get_global_size(0)) {\n"
    "        uint x = item;\n"
    "        for (int i = 0; i < 100; i++)\n"
    "            x = x * x + 2 * i;\n"
    "        out[item] = x % 2;\n"
    "    }\n"
    "}\n";

enum { N = 1 << 18 };
static cl_uint result[N];

int main(void)
{
    open_device(0);
    const cl_uint count = N;
    cl_kernel kernel = build_kernel(source, "square", "");
    cl_mem out = make_buffer(CL_MEM_WRITE_ONLY, sizeof result, NULL);
    SET_ARG(kernel, 0, out);
    SET_ARG(kernel, 1, count);

    for (int frame = 0; frame < 10; frame++) {
#ifdef FIXED
        launch(kernel, N, 256);
#else
        launch(kernel, 256, 256);
#endif
    }
    download(out, sizeof result, result);
    EXPECT(result[N - 2] == 0 && result[N - 1] == 1);

    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
