/* A vector is printed with a format that lacks the length modifier that vectors need. */
#include "common.h"

static const char *source =
    "__kernel void show(__global int *out)\n"
    "{\n"
    "    int4 lanes = (int4)(1, 2, 3, 4) + out[0];\n"
#ifdef FIXED
    "    printf(\"%v4hld\\n\", lanes);\n"
#else
    "    printf(\"%v4d\\n\", lanes);\n"
#endif
    "    out[0] = lanes.w;\n"
    "}\n";

int main(void)
{
    open_device(0);
    cl_kernel kernel = build_kernel(source, "show", "");

    cl_int value = 0;
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, sizeof value, &value);
    SET_ARG(kernel, 0, out);
    launch(kernel, 1, 0);
    download(out, sizeof value, &value);
    EXPECT(value == 4);

    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
