// A plain OpenCL program with a common fault: no border handling. Run it under `clarion check`.

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_CL_1_2_DEFAULT_BUILD
#include <CL/opencl.hpp>

#include <iostream>

const char* const source = R"(kernel void average(global const uchar* image, global uchar* mean, int width) {
    int x = get_global_id(0), y = get_global_id(1), sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += image[(y + dy) * width + x + dx];
    mean[y * width + x] = sum / 9;
})";

int main() {
    const int width = 640;
    const int height = 480;
    std::vector<cl_uchar> pixels(std::size_t{width} * height, 90);
    const cl::Buffer image(pixels.begin(), pixels.end(), true);
    const cl::Buffer mean(CL_MEM_WRITE_ONLY, pixels.size());
    cl::KernelFunctor<cl::Buffer, cl::Buffer, int> average(cl::Program(source, true), "average");
    average(cl::EnqueueArgs(cl::NDRange(width, height)), image, mean, width);
    cl::copy(mean, pixels.begin(), pixels.end());
    std::cout << "the first pixel is " << int{pixels[0]} << '\n';
}
