/* A search has no end test and its key is absent, so it runs past the buffer and may never stop.
 * The alarm ends the program if so. */
#include "common.h"

#include <unistd.h>

static const char *source =
    "__kernel void find(__global const int *in, __global int *out, int key, int n)\n"
    "{\n"
    "    uint i = 0;\n"
#ifdef FIXED
    "    while (i < n && in[i] != key) i++;\n"
#else
    "    while (in[i] != key) i++;\n"
#endif
    "    *out = i;\n"
    "}\n";

int main(void)
{
    open_device(0);
    cl_kernel kernel = build_kernel(source, "find", "");

    enum { N = 64 };
    cl_int data[N], found, key = 0x5EED5EED, n = N;
    fill_ramp(data, N);
    cl_mem in = make_buffer(CL_MEM_READ_ONLY, sizeof data, data);
    cl_mem out = make_buffer(CL_MEM_WRITE_ONLY, sizeof found, NULL);
    SET_ARG(kernel, 0, in);
    SET_ARG(kernel, 1, out);
    SET_ARG(kernel, 2, key);
    SET_ARG(kernel, 3, n);
    alarm(20);
    launch(kernel, 1, 0);
    download(out, sizeof found, &found);
    EXPECT(found == N);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
