/* An array is uploaded to a buffer that a fill then overwrites. */
enum { N = 1 << 22 };
#include "scale.h"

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
