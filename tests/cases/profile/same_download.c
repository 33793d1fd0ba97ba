/* A result that has not changed is downloaded again for each use. */
enum { N = 1 << 22 };
#include "scale.h"

int main(void)
{
    open_device(0);
    fill_ramp(data, N);
    cl_kernel kernel = build_kernel(source, "scale", "");
    cl_mem in = make_buffer(CL_MEM_READ_WRITE, sizeof data, data);
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, sizeof data, NULL);

    scale(kernel, in, out, 3, 256);
    download(out, sizeof result, result);
    for (int use = 0; use < 40; use++) {
#ifndef FIXED
        download(out, sizeof result, result);
#endif
        EXPECT(result[use] == 3 * use);
    }

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
