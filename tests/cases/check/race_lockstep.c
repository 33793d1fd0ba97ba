/* The last levels of a reduction have no barrier, on the belief that 32 work-items run in step. */
#include "common.h"

static const char *source =
    "__kernel void group_max(__global const int *in, __global int *out)\n"
    "{\n"
    "    volatile __local int best[64];\n"
    "    int l = get_local_id(0);\n"
    "    best[l] = in[get_global_id(0)];\n"
    "    for (int active = 64; active > 1; active /= 2) {\n"
#ifdef FIXED
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
#else
    "        if (active > 32) barrier(CLK_LOCAL_MEM_FENCE);\n"
#endif
    "        if (l < active / 2) best[l] = max(best[l], best[l + active / 2]);\n"
    "    }\n"
    "    if (l == 0) out[get_group_id(0)] = best[0];\n"
    "}\n";

int main(void)
{
    open_device(0);
    cl_kernel kernel = build_kernel(source, "group_max", "");

    enum { GROUP = 64, GROUPS = 2, N = GROUP * GROUPS };
    cl_int data[N], result[GROUPS];
    fill_ramp(data, N);
    cl_mem in = make_buffer(CL_MEM_READ_ONLY, sizeof data, data);
    cl_mem out = make_buffer(CL_MEM_WRITE_ONLY, sizeof result, NULL);
    SET_ARG(kernel, 0, in);
    SET_ARG(kernel, 1, out);
    launch(kernel, N, GROUP);
    download(out, sizeof result, result);
    for (int g = 0; g < GROUPS; g++)
        EXPECT(result[g] == (g + 1) * GROUP - 1);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
