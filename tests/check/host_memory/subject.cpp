// check_memory_subject faulty|mended sizes|loans...
// With CLARION_TEST_FORKS set, a forked child does all but the first call.

#include "check/host_memory/subject.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

int main(int count, char** words) {
    faulty = std::strcmp(words[1], "faulty") == 0;
    OK(clGetPlatformIDs(1, &platform, nullptr));
    if (std::getenv("CLARION_TEST_FORKS") != nullptr && fork() != 0) return wait(nullptr) < 0 ? 1 : 0;
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
    scratch = clCreateBuffer(context, CL_MEM_READ_WRITE, scratch_size, nullptr, nullptr);
    const char* source = R"(
        kernel void twice(global int* values) { values[get_global_id(0)] *= 2; }
        kernel void wide(int16 unused) {})";
    program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    OK(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
    for (int index = 2; index < count; ++index)
        std::strcmp(words[index], "sizes") == 0 ? run_sizes() : run_loans();
    OK(clFinish(queue));
    std::puts("done");
}
