// A plain OpenCL program for `clarion capture` to take launches from. Each argument is a step.

#include "subject.hpp"

#include <clarion/device.hpp>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>

namespace subject {

const char* const source = R"(
#include "lib/scale.h"
kernel void mix_in(global int* out, global const int* in, local int* spare, int add) {
    const size_t i = get_global_id(0);
    spare[get_local_id(0)] = in ? scaled(in[i]) : 0;
    out[i] += spare[get_local_id(0)] + add;
}
kernel void follow(global ulong* table) { ((global int*)table[0])[get_global_id(0)] += 5; }
#ifdef __IMAGE_SUPPORT__
kernel void shade(write_only image2d_t out, read_only image3d_t in, sampler_t sampler) {
    const int i = get_global_id(0);
    write_imageui(out, (int2)(i % 8, i / 8), read_imageui(in, sampler, (int4)(i % 8, i / 8, 1, 0)) + 1);
}
#endif
)";

std::string options() {
    return std::string("-DFACTOR=3 -I ") + std::getenv("SUBJECT_HEADERS");
}

void must(cl_int status) {
    if (status == CL_SUCCESS) return;
    std::fprintf(stderr, "status %d\n", status);
    std::_Exit(3);
}

const Setup& setup() {
    static const Setup made = [] {
        cl_device_id device = clarion::default_device().handle;
        cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        return Setup{device, context, clCreateCommandQueue(context, device, 0, nullptr)};
    }();
    return made;
}

cl_program from_source(const char* text) {
    return clCreateProgramWithSource(setup().context, 1, &text, nullptr, nullptr);
}

cl_program usual_program() {
    static cl_program built = [] {
        cl_program program = from_source(source);
        must(clBuildProgram(program, 0, nullptr, options().c_str(), nullptr, nullptr));
        return program;
    }();
    return built;
}

cl_command_queue new_queue(cl_command_queue_properties properties) {
    return clCreateCommandQueue(setup().context, setup().device, properties, nullptr);
}

cl_mem counting(int first, std::size_t count, cl_mem_flags flags) {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), first);
    return clCreateBuffer(setup().context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof(int), values.data(),
                          nullptr);
}

cl_kernel mixing(cl_mem out, cl_mem in, int add, cl_program program) {
    cl_kernel kernel = clCreateKernel(program, "mix_in", nullptr);
    must(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    must(clSetKernelArg(kernel, 1, sizeof(cl_mem), in != nullptr ? &in : nullptr));
    must(clSetKernelArg(kernel, 2, 16 * sizeof(int), nullptr));
    must(clSetKernelArg(kernel, 3, sizeof add, &add));
    return kernel;
}

cl_event launch(cl_kernel kernel, cl_command_queue queue, std::vector<cl_event> after, std::size_t offset) {
    constexpr std::size_t group = 16;
    cl_event event = nullptr;
    must(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &items, &group, static_cast<cl_uint>(after.size()),
                                after.empty() ? nullptr : after.data(), &event));
    return event;
}

void print_sum(cl_mem buffer, std::size_t count) {
    std::vector<int> values(count);
    must(clEnqueueReadBuffer(setup().queue, buffer, CL_TRUE, 0, count * sizeof(int), values.data(), 0,
                             nullptr, nullptr));
    std::printf("%d\n", std::accumulate(values.begin(), values.end(), 0));
}

namespace {

/// The driver refuses a call before the second.
void launch_thrice() {
    cl_mem out = counting(0);
    cl_mem in = counting(100);
    launch(mixing(out, in, 1));
    cl_kernel unset = clCreateKernel(usual_program(), "mix_in", nullptr);
    std::printf("%d\n", clEnqueueNDRangeKernel(setup().queue, unset, 1, nullptr, &items, nullptr, 0, nullptr,
                                               nullptr));
    launch(mixing(out, in, 2));
    launch(mixing(out, in, 3));
    print_sum(out);
}

cl_mem part_of(cl_mem buffer, std::size_t first, std::size_t count) {
    const cl_buffer_region region{first * sizeof(int), count * sizeof(int)};
    return clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
}

void relate_buffers() {
    constexpr std::size_t count = 1 << 15;
    cl_mem whole = counting(0, count);
    // It writes outside the overlap. NVIDIA's driver loses a write there, which OpenCL leaves undefined.
    launch(mixing(part_of(whole, 1024, 2048), part_of(whole, 2048, 2048), 0));
    launch(mixing(part_of(whole, 0, items), part_of(whole, count - 1024, items), 0));
    cl_mem both = counting(7);
    launch(mixing(both, both, 0));
    launch(mixing(both, nullptr, 9));
    launch(mixing(both, counting(1, items, CL_MEM_HOST_NO_ACCESS | CL_MEM_READ_ONLY), 0));
    print_sum(whole, count);
    print_sum(both);
}

/// It also prints all that could tell it of the tool.
void use_fresh_memory() {
    std::vector<std::string> litter(4096, std::string(bytes, '#'));
    litter.clear();
    cl_mem fresh = clCreateBuffer(setup().context, CL_MEM_READ_WRITE, 2 * bytes, nullptr, nullptr);
    launch(mixing(fresh, nullptr, 1));
    launch(mixing(fresh, nullptr, 1));
    must(clFinish(setup().queue));
    cl_mem_flags flags = 0;
    must(clGetMemObjectInfo(part_of(fresh, 0, items), CL_MEM_FLAGS, sizeof flags, &flags, nullptr));
    std::array<char, 4096> text{};
    must(clGetProgramBuildInfo(usual_program(), setup().device, CL_PROGRAM_BUILD_OPTIONS, text.size(),
                               text.data(), nullptr));
    std::printf("%lx %d\n", flags, std::strstr(text.data(), "arg-info") != nullptr ? 1 : 0);
}

void use_images() {
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    std::vector<unsigned char> pixels(4 * 4 * 8 * 2);
    std::iota(pixels.begin(), pixels.end(), 0);
    const cl_image_desc flat{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
    const cl_image_desc deep{
        .image_type = CL_MEM_OBJECT_IMAGE3D, .image_width = 4, .image_height = 8, .image_depth = 2};
    cl_mem out = clCreateImage(setup().context, CL_MEM_WRITE_ONLY, &format, &flat, nullptr, nullptr);
    cl_mem in =
        clCreateImage(setup().context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS,
                      &format, &deep, pixels.data(), nullptr);
    cl_sampler sampler =
        clCreateSampler(setup().context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, nullptr);
    cl_kernel kernel = clCreateKernel(usual_program(), "shade", nullptr);
    must(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    must(clSetKernelArg(kernel, 1, sizeof(cl_mem), &in));
    must(clSetKernelArg(kernel, 2, sizeof(cl_sampler), &sampler));
    launch(kernel);
    must(clFinish(setup().queue));
}

int* shared_copy(const void* contents, std::size_t size) {
    void* memory = clSVMAlloc(setup().context, CL_MEM_READ_WRITE, size, 0);
    must(clEnqueueSVMMemcpy(setup().queue, CL_TRUE, memory, contents, size, 0, nullptr, nullptr));
    return static_cast<int*>(memory);
}

void use_svm(bool names_pointers) {
    std::array<int, 3 * items> values{};
    std::iota(values.begin(), values.end(), 0);
    int* numbers = shared_copy(values.data(), sizeof values);
    cl_kernel mix = clCreateKernel(usual_program(), "mix_in", nullptr);
    const int add = 0;
    must(clSetKernelArgSVMPointer(mix, 0, numbers + 1));
    must(clSetKernelArgSVMPointer(mix, 1, numbers + 2 * items));
    must(clSetKernelArg(mix, 2, 16 * sizeof(int), nullptr));
    must(clSetKernelArg(mix, 3, sizeof add, &add));
    launch(mix);

    const int* target = numbers + 3;
    cl_kernel follow = clCreateKernel(usual_program(), "follow", nullptr);
    must(clSetKernelArgSVMPointer(follow, 0, shared_copy(&target, sizeof target)));
    if (names_pointers)
        must(clSetKernelExecInfo(follow, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof numbers, &numbers));
    launch(follow);
    must(clFinish(setup().queue));
}

/// The third launch reads past its input.
void overrun() {
    for (const std::size_t count : {items, items, items - 1, items})
        launch(mixing(counting(0), counting(0, count), 0));
    must(clFinish(setup().queue));
}

void crash() {
    launch(mixing(nullptr, counting(5), 0));
    must(clFinish(setup().queue));
}

}  // namespace

}  // namespace subject

int main(int count, char** words) {
    using namespace subject;
    Steps steps{{"thrice", launch_thrice},      {"relations", relate_buffers},
                {"fresh", use_fresh_memory},    {"images", use_images},
                {"svm", [] { use_svm(true); }}, {"unnamed_svm", [] { use_svm(false); }},
                {"overrun", overrun},           {"crash", crash}};
    steps.merge(order_steps());
    steps.merge(program_steps());
    for (int index = 1; index < count && std::strcmp(words[index], "then") != 0; ++index)
        steps.at(words[index])();
}
