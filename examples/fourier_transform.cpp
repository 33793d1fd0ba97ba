// Hands a Clarion buffer to VkFFT.

#define VKFFT_BACKEND 3  // OpenCL.
#define CL_TARGET_OPENCL_VERSION 300

#include <vkFFT.h>
#include <clarion/clarion.hpp>

#include <complex>

int main() {
    const clarion::Context context;
    std::vector<std::complex<float>> wave(64);
    for (std::size_t i = 0; i < wave.size(); ++i) wave[i] = i % 2 == 0 ? 1.0F : -1.0F;
    const auto signal = context.upload(wave);

    // VkFFT keeps pointers to all of these.
    cl_device_id device = context.device().handle;
    cl_context raw_context = context.handle();
    cl_command_queue queue = context.queue_handle();
    cl_mem buffer = signal.handle();
    std::uint64_t bytes = signal.size() * sizeof(wave[0]);

    VkFFTConfiguration configuration{};
    configuration.FFTdim = 1;
    configuration.size[0] = signal.size();
    configuration.device = &device;
    configuration.context = &raw_context;
    configuration.buffer = &buffer;
    configuration.bufferSize = &bytes;
    VkFFTApplication plan{};
    if (initializeVkFFT(&plan, configuration) != VKFFT_SUCCESS) return 1;

    VkFFTLaunchParams launch{};
    launch.commandQueue = &queue;
    const VkFFTResult result = VkFFTAppend(&plan, -1, &launch);  // -1 is forward.
    const std::vector<float> spectrum = signal.as<float>().download();
    deleteVkFFT(&plan);
    if (result != VKFFT_SUCCESS) return 1;

    std::vector<float> expected(2 * wave.size());
    expected[wave.size()] = 64;  // The real part of the highest frequency.
    clarion::validate(spectrum, expected, {.absolute = 1e-4});
}
