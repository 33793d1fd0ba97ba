/* The source of a non-blocking write is freed, and its memory reused, before anything has waited for the write. */
#include "common.h"

static const char *source =
    "__kernel void clear(__global int *values)\n"
    "{\n"
    "    values[get_global_id(0)] = 0;\n"
    "}\n";

enum { N = 256 };

static void upload_filled(cl_mem buffer, size_t first, cl_int value)
{
    cl_int *staging = malloc(N * sizeof *staging);
    for (int i = 0; i < N; i++)
        staging[i] = value;
#ifdef FIXED
    const cl_bool blocking = CL_TRUE;
#else
    const cl_bool blocking = CL_FALSE;
#endif
    CHECK(clEnqueueWriteBuffer(queue, buffer, blocking, first * sizeof *staging, N * sizeof *staging, staging, 0, NULL,
                               NULL));
    free(staging);
}

int main(void)
{
    open_device(0);
    cl_kernel kernel = build_kernel(source, "clear", "");

    cl_int result[3 * N];
    cl_mem values = make_buffer(CL_MEM_READ_WRITE, sizeof result, NULL);
    SET_ARG(kernel, 0, values);
    launch(kernel, 3 * N, 0);
    upload_filled(values, N, 1);
    upload_filled(values, 2 * N, 2);
    download(values, sizeof result, result);
    for (int i = 0; i < 3 * N; i++)
        EXPECT(result[i] == i / N);

    CHECK(clReleaseMemObject(values));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
