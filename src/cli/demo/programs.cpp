#include "cli/demo/programs.hpp"

#include <fmt/format.h>

#include <clarion/clarion.hpp>

#include <algorithm>
#include <random>

#include "base/text.hpp"
#include "cli/common/console.hpp"

namespace clarion::cli::demo {

namespace {

template <class Job>
double milliseconds_of(const Job& job) {
    const auto start = std::chrono::steady_clock::now();
    job();
    return Milliseconds(std::chrono::steady_clock::now() - start).count();
}

void print_time(std::string_view label, double milliseconds, std::string_view remark = "") {
    print(fmt::format("  {:<34}{:>9.3f} ms{}\n", label, milliseconds, remark));
}

template <class T>
std::vector<T> random_values(std::size_t count, double low, double high, unsigned seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<double> uniform(low, high);
    std::vector<T> values(count);
    std::ranges::generate(values, [&] { return static_cast<T>(uniform(random)); });
    return values;
}

SetupCounts setup_counts(const DeviceGroup& group) {
    SetupCounts sum;
    for (const Context& context : group.contexts()) {
        const SetupCounts counts = context.setup_counts();
        sum.programs_compiled += counts.programs_compiled;
        sum.programs_loaded += counts.programs_loaded;
        sum.buffers_allocated += counts.buffers_allocated;
    }
    return sum;
}

std::size_t builds(const SetupCounts& counts) {
    return counts.programs_compiled + counts.programs_loaded;
}

std::string labels(const DeviceGroup& group) {
    std::vector<std::string> each;
    for (const Context& context : group.contexts()) each.push_back(context.device().label());
    return fmt::format("{}", fmt::join(each, " and "));
}

DeviceGroup isolated(const DeviceGroup& group) {
    std::vector<Context> contexts;
    for (const Context& context : group.contexts()) contexts.push_back(Context::isolated(context.device()));
    return DeviceGroup(std::move(contexts));
}

void interpolate(const DeviceGroup& group, std::size_t dimensions, std::size_t columns,
                 const IdwOptions& options) {
    const bool is_double = options.precision == Precision::float64;
    const std::string label =
        fmt::format("{}D, {}, power {}, {}", dimensions, base::count_of(columns, "value"), options.power,
                    is_double ? "double" : "float");
    const auto has_doubles = [](const Context& context) { return context.device().fp64; };
    if (is_double && std::ranges::none_of(group.contexts(), has_doubles))
        return print(fmt::format("  {}: skipped, the device has no fp64\n", label));

    const auto places = random_values<double>(200 * dimensions, 500'000, 501'000, 1);
    const auto values = random_values<double>(200 * columns, 0, 100, 2);
    auto targets = random_values<double>(2000 * dimensions, 500'000, 501'000, 3);
    std::copy_n(places.begin(), dimensions, targets.begin());
    const Samples samples{places, values, dimensions, columns};

    std::vector<double> result;
    const auto job = [&] { result = clarion::idw(group, samples, Targets{targets}, options); };
    job();  // The first call builds.
    const double time = milliseconds_of(job);
    Tolerance tightest = idw_tolerance(samples, 0, options.precision);
    for (std::size_t column = 1; column < columns; ++column) {
        tightest.absolute =
            std::min(tightest.absolute, idw_tolerance(samples, column, options.precision).absolute);
    }
    const Comparison comparison =
        validate(result, reference::idw(samples, Targets{targets}, options), tightest);
    validate(std::span(result).first(columns), std::span(values).first(columns));
    print_time(label, time, fmt::format("   validated, worst error {:.2g}", comparison.worst_error));
}

}  // namespace

void hello(const Context& context) {
    const Kernel kernel = context
                              .build(R"(
        constant char greeting[] = "Hello world!";
        kernel void hello(global char* text) { text[get_global_id(0)] = greeting[get_global_id(0)]; }
    )")
                              .kernel("hello");
    const std::string expected = "Hello world!";
    const auto text = context.allocate<char>(expected.size());
    const Event done = kernel(Range{text.size()}, text);
    std::string greeting(text.size(), ' ');
    text.read(greeting);
    validate(greeting, expected);
    print(fmt::format("hello: {} from {} in {:.3f} ms\n", greeting, context.device().label(),
                      done.elapsed().count()));
}

void square(const DeviceGroup& group) {
    print(fmt::format("square: one million floats on {}\n", labels(group)));
    const auto values = random_values<float>(1'000'000, -1000, 1000, 1);
    std::vector<float> expected(values.size());
    print_time("CPU, plain C++", milliseconds_of([&] {
                   std::ranges::transform(values, expected.begin(), [](float x) { return x * x; });
               }));

    // The first round builds the kernel and touches the memory. The second is timed.
    if (group.contexts().size() > 1) {
        auto shared = map(group, "x * x", values);
        print_time("shared, with transfers",
                   milliseconds_of([&] { map_into(group, shared, "x * x", values); }));
        return print(fmt::format("  validated: {}\n", validate(shared, expected).summary));
    }
    const Context& context = group.contexts().front();
    const auto x = context.upload(values);
    const auto y = map(context, "x * x", x);
    auto squares = y.download();
    print_time("upload", x.write(values).elapsed().count());
    print_time("kernel", map_into(context, y, "x * x", x).elapsed().count());
    print_time("download", y.read(squares).elapsed().count());
    print(fmt::format("  validated: {}\n", validate(squares, expected).summary));
}

void blur(const DeviceGroup& group, Rounding rounding) {
    constexpr unsigned frames = 20;
    constexpr unsigned frames_with_setup = 3;
    const ImageShape shape{1280, 720, 3};
    const BlurOptions options{.radius = 1, .rounding = rounding};
    print(fmt::format("blur: {} RGB frames of {}x{}, radius {}, rounding {}, on {}\n", frames, shape.width,
                      shape.height, options.radius, rounding == Rounding::down ? "down" : "to nearest",
                      labels(group)));

    const auto mean_time = [&](unsigned count, const auto& group_for_frame) {
        double total = 0;
        for (unsigned number = 0; number < count; ++number) {
            const Image<std::uint8_t> frame{shape,
                                            random_values<std::uint8_t>(shape.size(), 0, 255.99, number)};
            Image<std::uint8_t> blurred{shape};
            total += milliseconds_of([&] { clarion::blur(group_for_frame(), frame, blurred, options); });
            validate(blurred.samples, reference::blur(frame, options).samples);
        }
        return total / count;
    };
    const auto kept = [&] { return group; };
    print_time("set-up once: the first frame", mean_time(1, kept));
    const SetupCounts before = setup_counts(group);
    const double later = mean_time(frames - 1, kept);
    const SetupCounts after = setup_counts(group);
    print_time("set-up once: each later frame", later,
               fmt::format("   {} builds, {} allocations", builds(after) - builds(before),
                           after.buffers_allocated - before.buffers_allocated));
    print_time("set-up per call: each frame", mean_time(frames_with_setup, [&] { return isolated(group); }),
               "   a new context, program (cached on disk) and buffers");
    print("  validated: every frame is exact\n");
}

void idw(const DeviceGroup& group) {
    print(fmt::format("idw: 200 samples to 2000 targets, one of them an exact hit, on {}\n", labels(group)));
    interpolate(group, 2, 1, {.power = 2});
    interpolate(group, 3, 10, {.power = 2.5, .precision = Precision::float64});
}

}  // namespace clarion::cli::demo
