// Fast summation over all samples, at power 2 on UTM coordinates: beside the direct kernel, and as the job
// grows tenfold. A call is timed whole, from host memory to host memory, with its trees.
//
//   bench_idw_fast [SAMPLES [SIDE]]     1,000,000 samples and a grid of 4096x4096 unless told

#include "harness.hpp"

#include <cmath>
#include <random>

namespace {

using namespace clarion;

constexpr std::array<double, 3> corner{500'000, 5'700'000, 0};
constexpr double extent = 10'000;
constexpr std::size_t checked_targets = 40;
constexpr int runs = 5;

enum class Layout { uniform, lines };

std::vector<double> scatter(std::size_t count, std::size_t dimensions, Layout layout, unsigned seed) {
    std::mt19937_64 random(seed);
    std::uniform_real_distribution<double> unit;
    std::vector<double> coordinates(count * dimensions);
    for (std::size_t index = 0; index < coordinates.size(); ++index) {
        const std::size_t axis = index % dimensions;
        double share = unit(random);
        if (layout == Layout::lines && axis == 1) share = std::floor(share * 20) / 20 + 1e-4 * unit(random);
        coordinates[index] = corner.at(axis) + extent * share;
    }
    return coordinates;
}

/// A step across the area, which lets no errors cancel as noise would.
struct Survey {
    std::size_t dimensions;
    std::vector<double> coordinates;
    std::vector<double> values;

    Survey(std::size_t count, std::size_t axes, Layout layout)
        : dimensions(axes), coordinates(scatter(count, axes, layout, 1)), values(count) {
        for (std::size_t row = 0; row < count; ++row) {
            values[row] = coordinates[row * axes] < corner[0] + extent / 3 ? 100 : 200;
        }
    }

    [[nodiscard]] Samples samples() const { return {coordinates, values, dimensions}; }
};

Grid grid_of(std::size_t side) {
    return {corner[0], corner[1], corner[0] + extent, corner[1] + extent, side, side};
}

void check(const Survey& survey, std::span<const double> targets, std::span<const double> results) {
    std::vector<double> places;
    std::vector<double> found;
    for (std::size_t target = 0; target < results.size(); target += results.size() / checked_targets + 1) {
        std::ranges::copy(targets.subspan(target * survey.dimensions, survey.dimensions),
                          std::back_inserter(places));
        found.push_back(results[target]);
    }
    validate(found, reference::idw(survey.samples(), {places}),
             idw_tolerance(survey.samples(), 0, Precision::float32));
}

template <class Where>
double fast_ms(const Context& context, const Survey& survey, const Where& where,
               std::span<const double> targets) {
    const auto job = [&] { return idw(context, survey.samples(), where, {.method = IdwMethod::fast}); };
    check(survey, targets, job());
    std::vector<double> times(runs);
    std::ranges::generate(times, [&] { return bench::time_once_ms(job); });
    return bench::median(times);
}

void compare_with_direct(const Context& context, std::size_t samples, std::size_t side) {
    const Survey survey(samples, 2, Layout::uniform);
    const Grid grid = grid_of(side);
    const double fast = fast_ms(context, survey, grid, cell_centres(grid));
    const auto with_kernel_time = [&](IdwMethod method) {
        const Profiler profiler(context);
        std::vector<double> results = idw(context, survey.samples(), grid, {.method = method});
        return std::pair(std::move(results), profiler.total(Timing::Kind::kernel).count());
    };
    const auto [fast_results, fast_kernels] = with_kernel_time(IdwMethod::fast);
    const auto [direct_results, direct_kernels] = with_kernel_time(IdwMethod::direct);
    double worst = 0;
    for (std::size_t cell = 0; cell < fast_results.size(); ++cell) {
        worst = std::max(worst, std::abs(fast_results[cell] - direct_results[cell]) / 100);
    }
    validate(fast_results, direct_results, idw_tolerance(survey.samples(), 0, Precision::float32));
    fmt::print(
        "{} samples to {}x{}: fast call {:.0f} ms (kernels {:.1f}), direct kernels {:.0f} ms, {:.1f} times; "
        "they differ by at most {:.1e} of the range\n",
        samples, side, side, fast, fast_kernels, direct_kernels, direct_kernels / fast, worst);
}

/// `time(share)` takes a job with that share of the samples and of the targets.
template <class Time>
void compare_sizes(std::string_view name, const Time& time) {
    const double small = time(0.1);
    const double large = time(1.0);
    fmt::print("{}: a tenth {:.0f} ms, all {:.0f} ms, {:.1f} times\n", name, small, large, large / small);
    std::fflush(stdout);
}

void benchmark(const std::vector<std::string>& arguments) {
    const std::size_t samples = arguments.empty() ? 1'000'000 : std::stoul(arguments[0]);
    const std::size_t side = arguments.size() < 2 ? 4096 : std::stoul(arguments[1]);
    const auto part = [](std::size_t whole, double share) {
        return static_cast<std::size_t>(std::lround(static_cast<double>(whole) * share));
    };
    const Context context;
    fmt::print("{}\n", context.device().name);
    // The direct kernel would keep a CPU busy for half an hour.
    if (context.device().type == DeviceType::gpu) compare_with_direct(context, samples, side);

    for (const Layout layout : {Layout::uniform, Layout::lines}) {
        compare_sizes(
            layout == Layout::lines ? "survey lines to a grid" : "uniform to a grid", [&](double share) {
                const Grid grid = grid_of(part(side, std::sqrt(share)));
                return fast_ms(context, Survey(part(samples, share), 2, layout), grid, cell_centres(grid));
            });
    }
    for (const std::size_t dimensions : {2, 3}) {
        compare_sizes(fmt::format("{}D to as many scattered targets", dimensions), [&](double share) {
            const auto targets = scatter(part(samples, share), dimensions, Layout::uniform, 2);
            return fast_ms(context, Survey(part(samples, share), dimensions, Layout::uniform),
                           Targets{targets}, targets);
        });
    }
}

}  // namespace

int main(int argc, char** argv) {
    return bench::run(argc, argv, benchmark);
}
