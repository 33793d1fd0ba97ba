/* An offset is stored in a long but multiplied in int, which overflows from the third plane on. */
#include "common.h"

static const char *source =
    "__kernel void plane_offsets(__global long *out, int width, int height)\n"
    "{\n"
    "    int plane = get_global_id(0);\n"
#ifdef FIXED
    "    out[plane] = (long)plane * width * height;\n"
#else
    "    out[plane] = plane * width * height;\n"
#endif
    "}\n";

int main(void)
{
    open_device(0);
    cl_kernel kernel = build_kernel(source, "plane_offsets", "");

    enum { N = 8 };
    cl_long result[N];
    cl_int side = 40000;
    cl_mem out = make_buffer(CL_MEM_WRITE_ONLY, sizeof result, NULL);
    SET_ARG(kernel, 0, out);
    SET_ARG(kernel, 1, side);
    SET_ARG(kernel, 2, side);
    launch(kernel, N, 0);
    download(out, sizeof result, result);
    for (cl_long plane = 0; plane < N; plane++)
        EXPECT(result[plane] == plane * side * side);

    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
