/* Linked into a case of tests/cases/profile, it prints the milliseconds from the program's first queue to the
 * release of its last. A driver's start and end vary by more than most mends save. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <time.h>

__typeof__(clCreateCommandQueue) __real_clCreateCommandQueue;
__typeof__(clReleaseCommandQueue) __real_clReleaseCommandQueue;

static double start, end;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

cl_command_queue __wrap_clCreateCommandQueue(cl_context context, cl_device_id device,
                                             cl_command_queue_properties properties, cl_int* status) {
    cl_command_queue queue = __real_clCreateCommandQueue(context, device, properties, status);
    if (start == 0) start = now();
    return queue;
}

cl_int __wrap_clReleaseCommandQueue(cl_command_queue queue) {
    end = now();
    return __real_clReleaseCommandQueue(queue);
}

__attribute__((destructor)) static void print_time(void) {
    printf("%f\n", end - start);
}
