/* A query is told the size that the driver asked for, but its block holds only sizeof(size) bytes. */
#include "common.h"

int main(void)
{
    open_device(0);

    size_t size;
    CHECK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &size));
#ifdef FIXED
    char *extensions = malloc(size);
#else
    char *extensions = malloc(sizeof(size));
#endif
    CHECK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size, extensions, NULL));
    EXPECT(strstr(extensions, "cl_") != NULL);

    free(extensions);
    return close_device();
}
