/* A kernel on one queue reads what a kernel on another queue writes, with no event between them. */
#include "common.h"

static const char *source =
    "__kernel void produce(__global int *values)\n"
    "{\n"
    "    values[get_global_id(0)] = get_global_id(0);\n"
    "}\n"
    "\n"
    "__kernel void consume(__global const int *values, __global int *out)\n"
    "{\n"
    "    out[get_global_id(0)] = 2 * values[get_global_id(0)];\n"
    "}\n";

int main(void)
{
    open_device(0);
    cl_int status;
    cl_command_queue second = clCreateCommandQueue(context, device, 0, &status);
    check_status(status, "clCreateCommandQueue");
    cl_program program = make_program(source);
    check_build(clBuildProgram(program, 1, &device, "", NULL, NULL), program);
    cl_kernel produce = make_kernel(program, "produce"), consume = make_kernel(program, "consume");

    enum { N = 256 };
    cl_int result[N] = {0};
    cl_mem values = make_buffer(CL_MEM_READ_WRITE, sizeof result, result);
    cl_mem out = make_buffer(CL_MEM_WRITE_ONLY, sizeof result, NULL);
    SET_ARG(produce, 0, values);
    SET_ARG(consume, 0, values);
    SET_ARG(consume, 1, out);
    size_t global = N;
    cl_event produced;
    CHECK(clEnqueueNDRangeKernel(second, produce, 1, NULL, &global, NULL, 0, NULL, &produced));
#ifdef FIXED
    CHECK(clFlush(second));
    CHECK(clEnqueueNDRangeKernel(queue, consume, 1, NULL, &global, NULL, 1, &produced, NULL));
#else
    CHECK(clEnqueueNDRangeKernel(queue, consume, 1, NULL, &global, NULL, 0, NULL, NULL));
#endif
    download(out, sizeof result, result);
    for (int i = 0; i < N; i++)
        EXPECT(result[i] == 2 * i);

    CHECK(clFinish(second));
    CHECK(clReleaseEvent(produced));
    CHECK(clReleaseMemObject(values));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(produce));
    CHECK(clReleaseKernel(consume));
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseCommandQueue(second));
    return close_device();
}
