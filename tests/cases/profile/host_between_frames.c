/* The device waits while the host stores each frame, though the next frame does not depend on that. */
#include "../check/common.h"

#include <time.h>

static const char *source =
    "__kernel void render(__global uint *out, uint frame, int turns)\n"
    "{\n"
    "    uint x = get_global_id(0);\n"
    "    for (int i = 0; i < turns; i++)\n"
    "        x = x * x + 2 * i;\n"
    "    out[get_global_id(0)] = 2 * frame + x % 2;\n"
    "}\n";

enum { N = 1 << 18, KEPT = 64, FRAMES = 20 };
static cl_uint result[2][KEPT];

static cl_event render(cl_kernel kernel, cl_mem out, cl_uint frame)
{
    cl_event done;
    SET_ARG(kernel, 1, frame);
    launch(kernel, N, 256);
    CHECK(clEnqueueReadBuffer(queue, out, CL_FALSE, 0, sizeof *result, result[frame % 2], 0, NULL, &done));
    CHECK(clFlush(queue));
    return done;
}

/* It stands for a write to a slow disk. */
static void store(cl_uint frame)
{
    EXPECT(result[frame % 2][1] == 2 * frame + 1);
    nanosleep(&(struct timespec){.tv_nsec = 8000000}, NULL);
}

int main(void)
{
    open_device(0);
    cl_device_type type;
    CHECK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    const cl_int turns = type & CL_DEVICE_TYPE_GPU ? 200000 : 60;
    cl_kernel kernel = build_kernel(source, "render", "");
    cl_mem out = make_buffer(CL_MEM_WRITE_ONLY, N * sizeof(cl_uint), NULL);
    SET_ARG(kernel, 0, out);
    SET_ARG(kernel, 2, turns);

    cl_event done = render(kernel, out, 0);
    for (cl_uint frame = 0; frame < FRAMES; frame++) {
        CHECK(clWaitForEvents(1, &done));
        CHECK(clReleaseEvent(done));
#ifdef FIXED
        done = render(kernel, out, frame + 1);
        store(frame);
#else
        store(frame);
        done = render(kernel, out, frame + 1);
#endif
    }

    CHECK(clReleaseEvent(done));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    return close_device();
}
