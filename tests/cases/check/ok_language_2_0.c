/* A plain kernel is built with -cl-std=CL2.0, the option that the C++ bindings pass by default. */
#include "common.h"

static const char *source =
    "__kernel void squares(__global int *out)\n"
    "{\n"
    "    int i = get_global_id(0);\n"
    "    out[i] = i * i;\n"
    "}\n";

int main(void)
{
    open_device(0);
    cl_kernel kernel = build_kernel(source, "squares", "-cl-std=CL2.0");

    enum { N = 64 };
    cl_int result[N];
    cl_mem out = make_buffer(CL_MEM_WRITE_ONLY, sizeof result, NULL);
    SET_ARG(kernel, 0, out);
    launch(kernel, N, 0);
    download(out, sizeof result, result);
    for (int i = 0; i < N; i++)
        EXPECT(result[i] == i * i);

    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
