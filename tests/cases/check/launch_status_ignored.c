/* The last argument is never set and the launch's status is ignored, so the buffer comes back unchanged. */
#include "common.h"

static const char *source =
    "__kernel void add(__global int *values, int amount)\n"
    "{\n"
    "    values[get_global_id(0)] += amount;\n"
    "}\n";

int main(void)
{
    open_device(0);
    cl_kernel kernel = build_kernel(source, "add", "");

    enum { N = 64 };
    cl_int data[N], amount = 5;
    fill_ramp(data, N);
    cl_mem values = make_buffer(CL_MEM_READ_WRITE, sizeof data, data);
    SET_ARG(kernel, 0, values);
#ifdef FIXED
    SET_ARG(kernel, 1, amount);
#endif
    size_t global = N;
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL);
    download(values, sizeof data, data);
    for (int i = 0; i < N; i++)
        EXPECT(data[i] == i + amount);

    CHECK(clReleaseMemObject(values));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
