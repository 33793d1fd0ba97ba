/* The memory under a CL_MEM_USE_HOST_PTR buffer is changed and read without a map.
 * A driver that keeps its own copy sees neither. */
#include "common.h"

static const char *source =
    "__kernel void twice(__global int *values)\n"
    "{\n"
    "    values[get_global_id(0)] *= 2;\n"
    "}\n";

enum { N = 1024 };
static _Alignas(4096) cl_int data[N];

static cl_int *open_values(cl_mem values)
{
#ifdef FIXED
    cl_int status;
    cl_int *mapped = clEnqueueMapBuffer(queue, values, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, sizeof data, 0, NULL,
                                        NULL, &status);
    check_status(status, "clEnqueueMapBuffer");
    return mapped;
#else
    (void)values;
    CHECK(clFinish(queue));
    return data;
#endif
}

static void close_values(cl_mem values, cl_int *mapped)
{
#ifdef FIXED
    CHECK(clEnqueueUnmapMemObject(queue, values, mapped, 0, NULL, NULL));
#else
    (void)values, (void)mapped;
#endif
}

int main(void)
{
    open_device(0);
    cl_kernel kernel = build_kernel(source, "twice", "");

    cl_mem values = make_buffer(CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, sizeof data, data);
    SET_ARG(kernel, 0, values);
    for (int step = 0; step < 2; step++) {
        cl_int *view = open_values(values);
        fill_ramp(view, N);
        close_values(values, view);
        launch(kernel, N, 0);
        view = open_values(values);
        for (int i = 0; i < N; i++)
            EXPECT(view[i] == 2 * i);
        close_values(values, view);
    }

    CHECK(clReleaseMemObject(values));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
