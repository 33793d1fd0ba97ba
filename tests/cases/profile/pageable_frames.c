/* Frames go to the device and back from ordinary memory. That costs only where the device has its own. */
enum { N = 1 << 22 };
#include "scale.h"

int main(void)
{
    open_device(0);
    fill_ramp(data, N);
    cl_kernel kernel = build_kernel(source, "scale", "");
    cl_mem in = make_buffer(CL_MEM_READ_WRITE, sizeof data, data);
    cl_mem out = make_buffer(CL_MEM_READ_WRITE, sizeof data, NULL);

#ifdef FIXED
    cl_int status;
    cl_mem pinned = make_buffer(CL_MEM_ALLOC_HOST_PTR, 2 * sizeof data, NULL);
    cl_int *from = clEnqueueMapBuffer(queue, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, 2 * sizeof data, 0, NULL,
                                      NULL, &status), *to = from + N;
    CHECK(status);
    fill_ramp(from, N);
#else
    cl_int *from = data, *to = result;
#endif
    for (int frame = 0; frame < 100; frame++) {
        from[0] = frame;
        CHECK(clEnqueueWriteBuffer(queue, in, CL_FALSE, 0, sizeof data, from, 0, NULL, NULL));
        scale(kernel, in, out, 2, 256);
        download(out, sizeof result, to);
        EXPECT(to[0] == 2 * frame && to[N - 1] == 2 * (N - 1));
    }
#ifdef FIXED
    CHECK(clEnqueueUnmapMemObject(queue, pinned, from, 0, NULL, NULL));
    CHECK(clReleaseMemObject(pinned));
#endif

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
