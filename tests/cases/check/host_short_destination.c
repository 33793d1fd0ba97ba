/* The host array is allocated in elements, not bytes, so the read writes past its end. */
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
    cl_kernel kernel = build_kernel(source, "squares", "");

    enum { N = 256 };
#ifdef FIXED
    cl_int *result = malloc(N * sizeof *result);
#else
    cl_int *result = malloc(N);
#endif
    cl_mem out = make_buffer(CL_MEM_WRITE_ONLY, N * sizeof *result, NULL);
    SET_ARG(kernel, 0, out);
    launch(kernel, N, 0);
    download(out, N * sizeof *result, result);
    EXPECT(result[9] == 81);

    free(result);
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
