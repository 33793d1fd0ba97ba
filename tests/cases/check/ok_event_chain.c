/* Transfers on one queue and kernels on another, out of order, share two buffers in turn.
 * Events order every use, and a user event holds the whole chain until it is enqueued. */
#include "common.h"

static const char *source =
    "__kernel void twice(__global int *values)\n"
    "{\n"
    "    values[get_global_id(0)] *= 2;\n"
    "}\n";

int main(void)
{
    open_device(0);
    cl_int status;
    cl_command_queue compute = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &status);
    check_status(status, "clCreateCommandQueue");
    cl_kernel kernel = build_kernel(source, "twice", "");

    enum { N = 64, FRAMES = 4 };
    cl_int data[FRAMES * N], result[FRAMES * N];
    fill_ramp(data, FRAMES * N);
    size_t global = N, bytes = N * sizeof *data;
    cl_mem slots[2] = {make_buffer(CL_MEM_READ_WRITE, bytes, NULL), make_buffer(CL_MEM_READ_WRITE, bytes, NULL)};
    cl_event start = clCreateUserEvent(context, &status);
    check_status(status, "clCreateUserEvent");
    for (int f = 0; f < FRAMES; f++) {
        cl_event written, computed;
        CHECK(clEnqueueWriteBuffer(queue, slots[f & 1], CL_FALSE, 0, bytes, data + f * N, 1, &start, &written));
        CHECK(clFlush(queue));
        SET_ARG(kernel, 0, slots[f & 1]);
        CHECK(clEnqueueNDRangeKernel(compute, kernel, 1, NULL, &global, NULL, 1, &written, &computed));
        CHECK(clFlush(compute));
        CHECK(clEnqueueReadBuffer(queue, slots[f & 1], CL_FALSE, 0, bytes, result + f * N, 1, &computed, NULL));
        CHECK(clReleaseEvent(written));
        CHECK(clReleaseEvent(computed));
    }
    CHECK(clSetUserEventStatus(start, CL_COMPLETE));
    CHECK(clFinish(queue));
    for (int i = 0; i < FRAMES * N; i++)
        EXPECT(result[i] == 2 * i);

    CHECK(clReleaseEvent(start));
    CHECK(clReleaseMemObject(slots[0]));
    CHECK(clReleaseMemObject(slots[1]));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseCommandQueue(compute));
    return close_device();
}
