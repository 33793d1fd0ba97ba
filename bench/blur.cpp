// Clarion's side of the blur benchmarks: bench_blur gpu|cpu WIDTH HEIGHT CHANNELS TYPE FOLDER RADIUS...
// Leaves the top rows of the input and of each result in FOLDER, for the peers to be compared with.

#include <cstdlib>
#include <future>
#include <random>
#include <thread>

#include "harness.hpp"

using namespace clarion;

namespace {

constexpr std::size_t saved_rows = 512;

template <class T>
class BlurBench {
public:
    BlurBench(const ImageShape& shape, std::string folder) : frame_{shape}, folder_(std::move(folder)) {
        std::minstd_rand random(1);
        for (T& sample : frame_.samples)
            sample = std::is_integral_v<T> ? static_cast<T>(random())
                                           : static_cast<T>(static_cast<double>(random()) * 0x1p-31);
        save("input", frame_);
    }

    void on_device(const Context& context, std::span<const int> radii) {
        const DeviceImage<T> input{frame_.shape, context.upload(frame_.samples)};
        const DeviceImage<T> output{frame_.shape, context.allocate<T>(frame_.shape.size())};
        for (const int radius : radii) {
            const auto job = [&] { return blur(context, input, output, {.radius = radius}); };
            bench::report(std::to_string(radius), bench::device_ms(job));
            output.samples.read(result_.samples);
            accept(radius);
        }
        bench::report("copy", bench::device_ms([&] { return input.samples.copy_to(output.samples); }));
    }

    void host_to_host(const Context& context, std::span<const int> radii) {
        for (const int radius : radii) {
            const auto job = [&] { blur(context, frame_, result_, {.radius = radius}); };
            bench::report(std::to_string(radius), bench::host_ms(job));
            accept(radius);
        }
    }

private:
    void save(const std::string& name, const Image<T>& image) const {
        const std::size_t rows = std::min(saved_rows, image.shape.height);
        bench::save_array(fmt::format("{}/{}", folder_, name),
                          std::span(image.samples).first(rows * image.shape.row_length()));
    }

    /// Checks the whole result against the plain reference, a band to each core, and keeps it.
    void accept(std::size_t radius) const {
        const std::size_t height = frame_.shape.height;
        const std::size_t band = std::max(2 * radius, height / std::thread::hardware_concurrency() + 1);
        std::vector<std::future<Comparison>> checks;
        for (std::size_t top = 0; top < height; top += band) {
            checks.push_back(std::async(std::launch::async, [=, this] {
                const std::size_t rows = std::min(band, height - top);
                const std::size_t first = top - std::min(top, radius);
                return compare_blur(
                    ImageView<const T>(frame_).rows(first, std::min(height, top + rows + radius) - first),
                    ImageView<const T>(result_).rows(top, rows), {.radius = static_cast<int>(radius)},
                    top - first);
            }));
        }
        for (auto& check : checks) {
            if (const Comparison comparison = check.get(); !comparison.passed())
                throw ValidationError(comparison);
        }
        save(std::to_string(radius), result_);
    }

    Image<T> frame_;
    Image<T> result_{frame_.shape};
    std::string folder_;
};

template <class T>
void time_blur(const std::vector<std::string>& arguments) {
    const Context context(arguments.at(0));
    BlurBench<T> blurs(
        {std::stoul(arguments.at(1)), std::stoul(arguments.at(2)), std::stoul(arguments.at(3))},
        arguments.at(5));
    std::vector<int> radii;
    for (const std::string& radius : std::span(arguments).subspan(6)) radii.push_back(std::stoi(radius));
    bench::report("device", context.device().name);
    context.device().type == DeviceType::cpu ? blurs.host_to_host(context, radii)
                                             : blurs.on_device(context, radii);
}

}  // namespace

int main(int argc, char** argv) {
    setenv("CLARION_SPECIALISE", "always", 0);  // The kernels that a long job ends up with.
    return bench::run(argc, argv, [](const std::vector<std::string>& arguments) {
        const std::string& type = arguments.at(4);
        if (type == "uint8") return time_blur<std::uint8_t>(arguments);
        if (type == "uint16") return time_blur<std::uint16_t>(arguments);
        if (type == "float32") return time_blur<float>(arguments);
        throw ArgumentError("the type is uint8, uint16 or float32");
    });
}
