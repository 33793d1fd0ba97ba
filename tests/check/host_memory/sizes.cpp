// Blocks that are too small for a call.

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <new>

#include "check/host_memory/subject.hpp"

namespace {

/// One byte short where faulty.
char* short_block(std::size_t bytes) {
    return static_cast<char*>(std::calloc(faulty ? bytes - 1 : bytes, 1));
}

void queries() {
    std::size_t size = 0;
    OK(clGetDeviceInfo(device, CL_DEVICE_NAME, 0, nullptr, &size));
    char* name = short_block(size);
    // FINDING at 'param_value', which points to a heap block
    STOPPED(clGetDeviceInfo(device, CL_DEVICE_NAME, size, name, nullptr));
    REQUIRE((name[0] == '\0') == faulty);

    static char version[4];
    static char roomy[1024];
    // FINDING version' of 4 bytes
    STOPPED(clGetPlatformInfo(platform, CL_PLATFORM_VERSION, 1024, faulty ? version : roomy, nullptr));
    // NOTE 'param_value_size' is 4096, but 'param_value' points to the variable
    OK(clGetDeviceInfo(device, CL_DEVICE_VERSION, faulty ? 4096 : sizeof roomy, roomy, nullptr));
    REQUIRE(std::strncmp(roomy, "OpenCL", 6) == 0);

    cl_ulong units = 0;
    // NOTE the answer to 0x1002 has 4 bytes
    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, faulty ? 8 : 4, &units, nullptr));

    auto* devices = reinterpret_cast<cl_device_id*>(short_block(8));
    // FINDING would write 8 bytes at 'devices'
    STOPPED(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, devices, nullptr));
    // FINDING would write 8 bytes at 'platforms'
    STOPPED(clGetPlatformIDs(1, reinterpret_cast<cl_platform_id*>(short_block(8)), nullptr));
    // FINDING would write 16 bytes at 'kernels'
    STOPPED(clCreateKernelsInProgram(program, 2, reinterpret_cast<cl_kernel*>(short_block(16)), nullptr));
    auto* kernel = reinterpret_cast<cl_kernel*>(short_block(8));  // Too few: the driver writes none.
    // FINDING clCreateKernelsInProgram failed with CL_INVALID_VALUE
    if (faulty) REQUIRE(clCreateKernelsInProgram(program, 1, kernel, nullptr) == CL_INVALID_VALUE);
}

void binaries() {
    std::size_t size = 0;
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
    char* binary = short_block(size);
    // FINDING at param_value[0]
    STOPPED(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, nullptr));
}

void heap_blocks() {
    char* large = short_block(scratch_size);
    // FINDING would read 4 bytes at 'ptr', which points 4194300 bytes into a heap block of 4194303 bytes
    STOPPED(clEnqueueWriteBuffer(queue, scratch, CL_TRUE, 0, 4, large + scratch_size - 4, NO_EVENTS));

    int* array = new int[faulty ? 100 : 101];
    // FINDING would write 404 bytes at 'ptr', which points to a heap block of 400 bytes
    STOPPED(clEnqueueReadBuffer(queue, scratch, CL_TRUE, 0, 404, array, NO_EVENTS));

    void* aligned = operator new(faulty ? 4096 : 8192, std::align_val_t{4096});
    // FINDING a heap block of 4096 bytes
    STOPPED(clEnqueueReadBuffer(queue, scratch, CL_TRUE, 0, 8192, aligned, NO_EVENTS));

    void* resized = std::realloc(std::malloc(200), faulty ? 100 : 300);
    // FINDING a heap block of 100 bytes
    STOPPED(clEnqueueReadBuffer(queue, scratch, CL_TRUE, 0, 200, resized, NO_EVENTS));

    char* stale = new char[300];
    if (faulty) delete[] stale;
    // FINDING a heap block of 300 bytes that was already freed; freed -2
    STOPPED(clEnqueueWriteBuffer(queue, scratch, CL_TRUE, 0, 100, stale + 8, NO_EVENTS));

    // A program may use what the allocator grants beyond its request.
    void* rounded = std::malloc(33);
    OK(clEnqueueReadBuffer(queue, scratch, CL_TRUE, 0, malloc_usable_size(rounded), rounded, NO_EVENTS));
}

void stack_variables() {
    char small[64];
    // FINDING would write 4096 bytes at 'ptr'
    STOPPED(clEnqueueReadBuffer(queue, scratch, CL_TRUE, 0, faulty ? 4096 : sizeof small, small, NO_EVENTS));
}

void mappings() {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    auto* pages = static_cast<char*>(
        mmap(nullptr, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    if (faulty) munmap(pages + page, page);
    // FINDING memory whose mapping ends 10 bytes later
    STOPPED(clEnqueueReadBuffer(queue, scratch, CL_TRUE, 0, 11, pages + page - 10, NO_EVENTS));
}

void other_calls() {
    // The last row needs no padding: 2 * 64 + 8 + 2 * 64 + 16 bytes.
    const std::size_t zero[3]{};
    const std::size_t at[3]{8, 2, 0};
    const std::size_t box[3]{16, 3, 1};
    char* rows = short_block(280);
    // FINDING 144 bytes at 'ptr' plus 'host_origin', which points 136 bytes into a heap block of 279
    STOPPED(clEnqueueReadBufferRect(queue, scratch, CL_TRUE, zero, at, box, 0, 0, 64, 0, rows, NO_EVENTS));

    // FINDING would read 16 bytes at 'pattern'
    STOPPED(clEnqueueFillBuffer(queue, scratch, short_block(16), 16, 0, 64, NO_EVENTS));

    cl_int status = 0;
    // FINDING stopped with CL_INVALID_HOST_PTR: it would read 256 bytes at 'host_ptr'
    clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 256, short_block(256), &status);
    REQUIRE(status == (faulty ? CL_INVALID_HOST_PTR : CL_SUCCESS));
    // FINDING would use 256 bytes at 'host_ptr'
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 256, short_block(256), nullptr);
    REQUIRE((buffer == nullptr) == faulty);

    cl_kernel wide = clCreateKernel(program, "wide", nullptr);
    // FINDING would read 64 bytes at 'arg_value'
    REQUIRE(clSetKernelArg(wide, 0, 64, short_block(64)) == (faulty ? CL_INVALID_ARG_VALUE : CL_SUCCESS));
}

void images() {
    cl_bool has_images = CL_FALSE;
    OK(clGetDeviceInfo(device, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, nullptr));
    if (has_images == CL_FALSE) return void(std::puts("without images"));
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D_ARRAY, 4, 3, 0, 2};
    // FINDING would read 384 bytes at 'host_ptr'
    clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, short_block(384), nullptr);

    cl_mem image = clCreateImage2D(context, CL_MEM_READ_WRITE, &format, 4, 3, 0, nullptr, nullptr);
    const std::size_t zero[3]{};
    const std::size_t region[3]{2, 3, 1};
    // FINDING would read 288 bytes at 'ptr'
    STOPPED(clEnqueueWriteImage(queue, image, CL_TRUE, zero, region, 128, 0, short_block(288), NO_EVENTS));
    // FINDING would write 96 bytes at 'ptr'
    STOPPED(clEnqueueReadImage(queue, image, CL_TRUE, zero, region, 0, 0, short_block(96), NO_EVENTS));
}

void shared_memory() {
    cl_device_svm_capabilities abilities = 0;
    clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof abilities, &abilities, nullptr);
    if (abilities == 0) return void(std::puts("without shared_memory"));
    void* shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 256, 0);
    // FINDING would read 256 bytes at 'src_ptr'
    STOPPED(clEnqueueSVMMemcpy(queue, CL_TRUE, shared, short_block(256), 256, NO_EVENTS));
    // FINDING would write 256 bytes at 'dst_ptr'
    STOPPED(clEnqueueSVMMemcpy(queue, CL_TRUE, short_block(256), shared, 256, NO_EVENTS));
}

}  // namespace

void run_sizes() {
    queries();
    binaries();
    heap_blocks();
    stack_variables();
    mappings();
    other_calls();
    images();
    shared_memory();
}
