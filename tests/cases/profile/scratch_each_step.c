/* Each step makes its scratch buffer anew. */
enum { N = 1 << 24 };
#include "scale.h"

int main(void)
{
    open_device(0);
    fill_ramp(data, N);
    cl_kernel kernel = build_kernel(source, "scale", "");
    cl_mem in = make_buffer(CL_MEM_READ_WRITE, sizeof data, data);
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, sizeof data, NULL);

    cl_mem scratch = make_buffer(CL_MEM_READ_WRITE, sizeof data, NULL);
    for (int step = 0; step < 12; step++) {
#ifndef FIXED
        CHECK(clReleaseMemObject(scratch));
        scratch = make_buffer(CL_MEM_READ_WRITE, sizeof data, NULL);
#endif
        scale(kernel, in, scratch, step, 256);
        scale(kernel, scratch, out, -1, 256);
        CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, sizeof *result, sizeof *result, result, 0, NULL, NULL));
        EXPECT(result[0] == -step);
    }
    CHECK(clReleaseMemObject(scratch));

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
