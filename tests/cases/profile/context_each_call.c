/* A helper makes a context of its own at each call. */
enum { N = 1 << 16 };
#include "scale.h"

int main(void)
{
    open_device(0);
    fill_ramp(data, N);
    cl_kernel kernel = build_kernel(source, "scale", "");
    cl_mem in = make_buffer(CL_MEM_READ_WRITE, sizeof data, data);
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, sizeof data, NULL);

    for (cl_int call = 0; call < 10; call++) {
#ifndef FIXED
        CHECK(clReleaseMemObject(in));
        CHECK(clReleaseMemObject(out));
        CHECK(clReleaseKernel(kernel));
        CHECK(clReleaseCommandQueue(queue));
        CHECK(clReleaseContext(context));
        open_device(0);
        kernel = build_kernel(source, "scale", "");
        in = make_buffer(CL_MEM_READ_WRITE, sizeof data, data);
        out = make_buffer(CL_MEM_READ_WRITE, sizeof data, NULL);
#endif
        scale(kernel, in, out, call, 256);
        download(out, sizeof result, result);
        EXPECT(result[N - 1] == call * (N - 1));
    }

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
