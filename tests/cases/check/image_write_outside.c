/* The mirrored column is width - x, not width - 1 - x, so column 0 is written past the image's edge. */
#include "common.h"

static const char *source =
    "__kernel void mirror(__global const int *in, __write_only image2d_t out)\n"
    "{\n"
    "    int x = get_global_id(0), width = get_image_width(out);\n"
#ifdef FIXED
    "    write_imagei(out, (int2)(width - 1 - x, 0), (int4)(in[x]));\n"
#else
    "    write_imagei(out, (int2)(width - x, 0), (int4)(in[x]));\n"
#endif
    "}\n";

int main(void)
{
    open_device(0);
    cl_kernel kernel = build_kernel(source, "mirror", "");

    enum { WIDTH = 16, HEIGHT = 2 };
    cl_int data[WIDTH], pixels[HEIGHT][WIDTH][4] = {{{0}}}, status;
    fill_ramp(data, WIDTH);
    cl_mem in = make_buffer(CL_MEM_READ_ONLY, sizeof data, data);
    cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = HEIGHT};
    cl_mem out = clCreateImage(context, CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR, &format, &shape, pixels, &status);
    check_status(status, "clCreateImage");
    SET_ARG(kernel, 0, in);
    SET_ARG(kernel, 1, out);
    launch(kernel, WIDTH, 0);
    size_t origin[3] = {0, 0, 0}, region[3] = {WIDTH, HEIGHT, 1};
    CHECK(clEnqueueReadImage(queue, out, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL));
    for (int x = 0; x < WIDTH; x++)
        EXPECT(pixels[0][x][0] == WIDTH - 1 - x);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
