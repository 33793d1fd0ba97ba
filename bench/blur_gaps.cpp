// What missing samples cost the mean filter: bench_blur_gaps gpu|cpu WIDTH HEIGHT CHANNELS TYPE[,TYPE]
// RADIUS... Prints a table of the plain blur's time, and of the time over it with nodata and with a mask.

#include <cstdlib>
#include <random>

#include "harness.hpp"

using namespace clarion;

namespace {

template <class T>
class GapBench {
public:
    GapBench(const Context& context, const ImageShape& shape)
        : context_(context), frame_{shape}, mask_(shape.size()) {
        std::minstd_rand random(1);
        for (std::size_t i = 0; i < shape.size(); ++i) {
            mask_[i] = random() % 10 == 0 ? 1 : 0;
            frame_.samples[i] = mask_[i] != 0 ? nodata : static_cast<T>(random() % 100);
        }
        if (context.device().type == DeviceType::cpu) return;
        input_ = {.shape = shape, .samples = context.upload(frame_.samples), .mask = context.upload(mask_)};
        output_ = {shape, context.allocate<T>(shape.size())};
    }

    /// The three take turns, and the quickest turn of each counts.
    std::string cell(int radius) {
        std::array<double, 3> ms{INFINITY, INFINITY, INFINITY};
        for (int turn = 0; turn < 3; ++turn) {
            ms[0] = std::min(ms[0], time({.radius = radius}, false, turn == 0));
            ms[1] = std::min(ms[1], time({.radius = radius, .nodata = nodata}, false, turn == 0));
            ms[2] = std::min(ms[2], time({.radius = radius}, true, turn == 0));
        }
        return fmt::format("{:.3g} ms, {:.2f}, {:.2f}", ms[0], ms[1] / ms[0], ms[2] / ms[0]);
    }

private:
    static constexpr T nodata = 111;

    double time(const BlurOptions& options, bool masked, bool validates) {
        ImageView<const T> input = frame_;
        if (masked) input.mask = mask_;
        double ms = 0;
        if (input_.samples.empty()) {
            ms = bench::host_ms([&] { blur(context_, input, result_, options); }, 7);
        } else {
            const DeviceImage<T> on_device = masked ? input_ : DeviceImage<T>{input_.shape, input_.samples};
            ms = bench::device_ms([&] { return blur(context_, on_device, output_, options); });
            if (validates) output_.samples.read(result_.samples);
        }
        if (validates) validate_top(input, options);
        return ms;
    }

    /// The reference would take minutes over all the frames.
    void validate_top(const ImageView<const T>& input, const BlurOptions& options) const {
        const std::size_t rows = std::min<std::size_t>(input.shape.height, 16);
        const Comparison comparison =
            compare_blur(input.rows(0, std::min(input.shape.height, rows + options.radius)),
                         ImageView<const T>(result_).rows(0, rows), options);
        if (!comparison.passed()) throw ValidationError(comparison);
    }

    const Context& context_;
    Image<T> frame_;
    std::vector<std::uint8_t> mask_;
    Image<T> result_{frame_.shape};
    DeviceImage<T> input_;
    DeviceImage<T> output_;
};

void time_gaps(const std::vector<std::string>& arguments) {
    const Context context(arguments.at(0));
    const ImageShape shape{std::stoul(arguments.at(1)), std::stoul(arguments.at(2)),
                           std::stoul(arguments.at(3))};
    bench::report("device", context.device().name);
    const auto row = [&]<class T>(const std::string& name, T /*zero*/) {
        if (("," + arguments.at(4) + ",").find("," + name + ",") == std::string::npos) return;
        GapBench<T> blurs(context, shape);
        fmt::print("| {} |", name);
        for (const std::string& radius : std::span(arguments).subspan(5))
            fmt::print(" {} |", blurs.cell(std::stoi(radius)));
        fmt::print("\n");
        std::fflush(stdout);
    };
    row("uint8", std::uint8_t{});
    row("int16", std::int16_t{});
    row("int32", std::int32_t{});
    row("float32", float{});
    row("float64", double{});
}

}  // namespace

int main(int argc, char** argv) {
    setenv("CLARION_SPECIALISE", "always", 0);  // The kernels that a long job ends up with.
    return bench::run(argc, argv, time_gaps);
}
