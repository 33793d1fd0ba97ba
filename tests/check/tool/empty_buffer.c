/* Asks for a buffer of no bytes, which is a finding. With OPENS_THE_LOADER its argument names the loader. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

#ifdef OPENS_THE_LOADER
#define CALL(name) (__extension__(__typeof__(name)*) dlsym(loader, #name))
#else
#define CALL(name) name
#endif

int main(int argc, char** argv) {
    void* loader = argc > 1 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (argc > 1 && loader == NULL) return 2;
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    if (CALL(clGetPlatformIDs)(1, &platform, NULL) != CL_SUCCESS) return 2;
    if (CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) return 2;
    cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    CALL(clCreateBuffer)(context, CL_MEM_READ_WRITE, 0, NULL, &status);
    CALL(clReleaseContext)(context);
    printf("status %d\n", status);
    return 0;
}
