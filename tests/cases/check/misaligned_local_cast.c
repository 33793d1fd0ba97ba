/* A local array of float is used as float4, though its declaration promises only the alignment of a float. */
#include "common.h"

static const char *source =
    "__kernel void reverse(__global float4 *values)\n"
    "{\n"
#ifdef FIXED
    "    __local float4 storage[16];\n"
#else
    "    __local float storage[64];\n"
#endif
    "    __local float4 *tile = (__local float4 *)storage;\n"
    "    int l = get_local_id(0);\n"
    "    tile[l] = values[l];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    values[l] = tile[15 - l];\n"
    "}\n";

int main(void)
{
    open_device(0);
    cl_kernel kernel = build_kernel(source, "reverse", "");

    enum { N = 16 };
    cl_float data[N][4] = {{0}};
    for (int i = 0; i < N; i++)
        data[i][0] = i;
    cl_mem values = make_buffer(CL_MEM_READ_WRITE, sizeof data, data);
    SET_ARG(kernel, 0, values);
    launch(kernel, N, N);
    download(values, sizeof data, data);
    for (int i = 0; i < N; i++)
        EXPECT(data[i][0] == N - 1 - i);

    CHECK(clReleaseMemObject(values));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
