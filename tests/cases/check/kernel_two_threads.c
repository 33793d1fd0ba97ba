/* Two threads set the arguments of one kernel object, so one thread launches with the other's buffer.
 * The barrier only makes that order certain. */
#include "common.h"

#include <pthread.h>

static const char *source =
    "__kernel void mark(__global int *out)\n"
    "{\n"
    "    atomic_inc(out);\n"
    "}\n";

typedef struct {
    cl_kernel kernel;
    cl_mem out;
} Job;

static pthread_barrier_t both_set;

static void *work(void *argument)
{
    Job *job = argument;
    SET_ARG(job->kernel, 0, job->out);
    pthread_barrier_wait(&both_set);
    static pthread_mutex_t enqueueing = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&enqueueing);
    launch(job->kernel, 1, 0);
    pthread_mutex_unlock(&enqueueing);
    return NULL;
}

int main(void)
{
    open_device(0);
    cl_program program = make_program(source);
    check_build(clBuildProgram(program, 1, &device, "", NULL, NULL), program);
    cl_kernel kernels[2] = {make_kernel(program, "mark"), make_kernel(program, "mark")};

    cl_int marks = 0;
    Job jobs[2];
    pthread_t threads[2];
    for (int t = 0; t < 2; t++) {
#ifdef FIXED
        jobs[t].kernel = kernels[t];
#else
        jobs[t].kernel = kernels[0];
#endif
        jobs[t].out = make_buffer(CL_MEM_READ_WRITE, sizeof marks, &marks);
    }
    pthread_barrier_init(&both_set, NULL, 2);
    for (int t = 0; t < 2; t++)
        pthread_create(&threads[t], NULL, work, &jobs[t]);
    for (int t = 0; t < 2; t++)
        pthread_join(threads[t], NULL);
    for (int t = 0; t < 2; t++) {
        download(jobs[t].out, sizeof marks, &marks);
        EXPECT(marks == 1);
        CHECK(clReleaseMemObject(jobs[t].out));
        CHECK(clReleaseKernel(kernels[t]));
    }

    CHECK(clReleaseProgram(program));
    return close_device();
}
