/* One image is given as both the read-only and the write-only argument of a launch. */
#include "common.h"

static const char *source =
    "__kernel void brighten(__read_only image2d_t in, __write_only image2d_t out)\n"
    "{\n"
    "    int2 at = (int2)(get_global_id(0), 0);\n"
    "    write_imagei(out, at, read_imagei(in, at) + 1);\n"
    "}\n";

int main(void)
{
    open_device(0);
    cl_kernel kernel = build_kernel(source, "brighten", "");

    enum { WIDTH = 16, N = 4 * WIDTH };
    cl_int pixels[N], status;
    fill_ramp(pixels, N);
    cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = 1};
    cl_mem in = clCreateImage(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &format, &shape, pixels, &status);
    check_status(status, "clCreateImage");
#ifdef FIXED
    cl_mem out = clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, &status);
    check_status(status, "clCreateImage");
#else
    cl_mem out = in;
    CHECK(clRetainMemObject(out));
#endif
    SET_ARG(kernel, 0, in);
    SET_ARG(kernel, 1, out);
    launch(kernel, WIDTH, 0);
    size_t origin[3] = {0, 0, 0}, region[3] = {WIDTH, 1, 1};
    CHECK(clEnqueueReadImage(queue, out, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL));
    for (int i = 0; i < N; i++)
        EXPECT(pixels[i] == i + 1);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
