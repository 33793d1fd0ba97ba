/* An image of plain integers is read with read_imagef, which is defined only for float and normalised formats. */
#include "common.h"

static const char *source =
    "__kernel void red(__read_only image2d_t in, __global float *out)\n"
    "{\n"
    "    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
    "    int x = get_global_id(0);\n"
#ifdef FIXED
    "    out[x] = read_imageui(in, nearest, (int2)(x, 0)).x;\n"
#else
    "    out[x] = read_imagef(in, nearest, (int2)(x, 0)).x;\n"
#endif
    "}\n";

int main(void)
{
    open_device(0);
    cl_kernel kernel = build_kernel(source, "red", "");

    enum { WIDTH = 16 };
    cl_uchar pixels[WIDTH][4] = {{0}};
    cl_float result[WIDTH];
    cl_int status;
    for (int x = 0; x < WIDTH; x++)
        pixels[x][0] = 10 * x;
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = 1};
    cl_mem in = clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format, &shape, pixels, &status);
    check_status(status, "clCreateImage");
    cl_mem out = make_buffer(CL_MEM_WRITE_ONLY, sizeof result, NULL);
    SET_ARG(kernel, 0, in);
    SET_ARG(kernel, 1, out);
    launch(kernel, WIDTH, 0);
    download(out, sizeof result, result);
    for (int x = 0; x < WIDTH; x++)
        EXPECT(result[x] == 10 * x);

    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
