// Clarion's side of blur_gpu.py and blur_cpu.py: bench_blur gpu|cpu WIDTH HEIGHT FOLDER RADIUS...
// Leaves the input and each result in FOLDER, for the peers to be run on and compared with.

#include <future>
#include <random>

#include "harness.hpp"

using namespace clarion;

namespace {

using Frame = Image<std::uint8_t>;

/// Checks a result against the plain reference, and keeps it.
void accept(const Frame& input, const std::vector<std::uint8_t>& result, int radius,
            const std::string& folder) {
    validate(result, reference::blur(input, {.radius = radius}).samples);
    bench::save_array(fmt::format("{}/{}", folder, radius), result);
}

void on_device(const Context& context, const Frame& frame, std::span<const int> radii,
               const std::string& folder) {
    const DeviceImage<std::uint8_t> input{frame.shape, context.upload(frame.samples)};
    const DeviceImage<std::uint8_t> output{frame.shape, context.allocate<std::uint8_t>(frame.shape.size())};
    const auto job = [&](int radius) { return blur(context, input, output, {.radius = radius}); };
    std::vector<std::future<void>> checks;  // The reference takes seconds at this size.
    for (const int radius : radii) {
        job(radius);
        checks.push_back(std::async(std::launch::async, accept, std::cref(frame), output.samples.download(),
                                    radius, folder));
    }
    for (auto& check : checks) check.get();
    for (const int radius : radii)
        bench::report(std::to_string(radius), bench::device_ms([&] { return job(radius); }));
    bench::report("copy", bench::device_ms([&] { return input.samples.copy_to(output.samples); }));
}

void host_to_host(const Context& context, const Frame& input, std::span<const int> radii,
                  const std::string& folder) {
    Frame output{input.shape};
    for (const int radius : radii) {
        const auto job = [&] { blur(context, input, output, {.radius = radius}); };
        job();
        accept(input, output.samples, radius, folder);
        bench::report(std::to_string(radius), bench::host_ms(job));
    }
}

}  // namespace

int main(int argc, char** argv) {
    return bench::run(argc, argv, [](const std::vector<std::string>& arguments) {
        const Context context(arguments.at(0));
        Frame frame{{std::stoul(arguments.at(1)), std::stoul(arguments.at(2)), 3}};
        const std::string& folder = arguments.at(3);
        std::vector<int> radii;
        for (const std::string& radius : std::span(arguments).subspan(4)) radii.push_back(std::stoi(radius));

        std::mt19937 random(1);
        std::ranges::generate(frame.samples, [&] { return static_cast<std::uint8_t>(random()); });
        bench::save_array(folder + "/input", frame.samples);
        bench::report("device", context.device().name);
        (context.device().type == DeviceType::cpu ? host_to_host : on_device)(context, frame, radii, folder);
    });
}
