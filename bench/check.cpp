// bench_check SIDE RUNS [NAME...]: times the kernels of check_kernels.cl and a tiny `launch`, or only what is
// named, on SIDE x SIDE floats, for check.py to run with and without a checker. SIDE is a multiple of 64.
// `sweep`, `blur`, `memory`, `build` and `build_indirect` run only when they are named.

#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <random>

#include "harness.hpp"
#include "kernels/check_kernels.hpp"

using namespace clarion;

namespace {

constexpr int group = 256;

/// In use: of the process on a CPU, and of the whole device on NVIDIA's GPUs.
double bytes_in_use(const Device& device) {
    double amount = 0;
    if (device.type == DeviceType::cpu) {
        std::ifstream("/proc/self/statm") >> amount >> amount;
        return amount * static_cast<double>(sysconf(_SC_PAGESIZE));
    }
    const std::unique_ptr<FILE, int (*)(FILE*)> answer(
        popen("nvidia-smi --query-gpu=memory.used --format=csv,noheader,nounits", "r"), pclose);
    for (double mebibytes = 0; answer && std::fscanf(answer.get(), "%lf", &mebibytes) == 1;)
        amount += mebibytes;
    return amount * (1 << 20);
}

class Benchmark {
public:
    Benchmark(int side, int runs)
        : side_(side), runs_(runs), count_(side * side), values_(random_bytes(count_)) {
        bench::report("device", context_.device().name);
        bench::report("gpu", context_.device().type == DeviceType::gpu);
    }

    void saxpy() {
        const Kernel kernel = program_.kernel("saxpy");
        const auto y = context_.upload(values_);
        time(kernel, Range(count_).in_groups_of(group), in_, y, out_, 2.0F);
        expect(count_, [&](int i) { return 3 * values_[i]; });
    }

    void stencil() {
        time(program_.kernel("stencil"), Range(side_, side_).in_groups_of(64, 4), in_, out_, side_, side_);
        const auto at = [&](int x, int y) {
            return values_[std::clamp(y, 0, side_ - 1) * side_ + std::clamp(x, 0, side_ - 1)];
        };
        expect(count_, [&](int i) {
            const int x = i % side_;
            const int y = i / side_;
            return 4 * at(x, y) - at(x - 1, y) - at(x + 1, y) - at(x, y - 1) - at(x, y + 1);
        });
    }

    void matrix_product() {
        const int n = side_ / 4;
        time(program_.kernel("matrix_product"), Range(n, n).in_groups_of(16, 16), in_, in_, out_, n);
        expect(2 * n, [&](int i) {
            double sum = 0;
            for (int k = 0; k < n; ++k) sum += values_[i / n * n + k] * values_[k * n + i % n];
            return sum;
        });
    }

    void reduction() {
        time(program_.kernel("reduction"), Range(count_).in_groups_of(group), in_, out_, Local<float>{group});
        expect(count_ / group,
               [&](int i) { return std::reduce(&values_[i * group], &values_[i * group] + group); });
    }

    void histogram() {
        const auto counts = context_.upload(std::vector<unsigned>(group));
        time(program_.kernel("histogram"), Range(std::max(count_ / 64, group)).in_groups_of(group), in_,
             counts, count_);
        std::vector<unsigned> expected(group);
        for (const float value : values_) expected[static_cast<int>(value)] += bench::warm_ups + runs_;
        validate(counts.download(), expected);
    }

    void n_body() {
        const int n = 4 * side_;
        time(program_.kernel("n_body"), Range(n).in_groups_of(64), in_.handle(), out_.handle(), n);
        expect(3, [&](int axis) {
            double force = 0;
            for (int j = 0; j < 4 * n; j += 4) {
                const auto apart = [&](int along) { return double{values_[j + along] - values_[along]}; };
                force += apart(axis) * values_[j + 3] /
                         std::pow(std::hypot(std::hypot(apart(0), apart(1), apart(2)), 1), 3);
            }
            return force;
        });
    }

    /// The host's time for each of many tiny launches that it does not wait for.
    void launch() {
        const Kernel kernel = program_.kernel("saxpy");
        constexpr int launches = 100;
        const auto burst = [&] {
            for (int i = 0; i < launches; ++i)
                kernel.submit(Range(group).in_groups_of(group), in_, in_, out_, 2.0F);
            context_.finish();
        };
        bench::report("launch", bench::host_ms(burst, runs_) / launches);
    }

    /// A tight loop whose bounds come from memory, so that no proof takes out its guard.
    void sweep() {
        const Program program = context_.build(R"(
            kernel void sweep(global const float* in, global const int* ends, global float* out) {
                const int i = get_global_id(0), n = get_global_size(0);
                float sum = 0;
                for (int j = ends[0], end = ends[1]; j < end; ++j) sum += in[j * n + i];
                out[i] = sum;
            })");
        constexpr int turns = 16;
        const int n = count_ / turns;
        time(program.kernel("sweep"), Range(n).in_groups_of(group), in_,
             context_.upload(std::vector{0, turns}), out_);
        expect(n, [&](int i) {
            double sum = 0;
            for (int j = 0; j < turns; ++j) sum += values_[j * n + i];
            return sum;
        });
    }

    /// The mean filter of 8-bit RGB at radius 5, on 8K for a GPU.
    void mean_filter() {
        const std::size_t scale = context_.device().type == DeviceType::gpu ? 4 : 1;
        Image<std::uint8_t> frame{{1920 * scale, 1080 * scale, 3}};
        std::ranges::generate(frame.samples, [random = std::minstd_rand(1)]() mutable {
            return static_cast<std::uint8_t>(random());
        });
        const DeviceImage<std::uint8_t> input{frame.shape, context_.upload(frame.samples)};
        const DeviceImage<std::uint8_t> output{frame.shape,
                                               context_.allocate<std::uint8_t>(frame.shape.size())};
        const BlurOptions options{.radius = 5};
        bench::report("blur",
                      bench::device_ms([&] { return blur(context_, input, output, options); }, runs_));
        Image<std::uint8_t> result{frame.shape};
        output.samples.read(result.samples);
        using View = ImageView<const std::uint8_t>;
        if (const Comparison comparison = compare_blur(View(frame), View(result), options);
            !comparison.passed())
            throw ValidationError(comparison);
    }

    /// What a new buffer of floats takes once a kernel has written and read it, over its size.
    void memory() {
        const Kernel kernel = context_
                                  .build(R"(
            kernel void count(global float* values) {
                values[get_global_id(0)] = 1;
                values[get_global_id(0)] += 1;
            })")
                                  .kernel("count");
        const auto small = context_.allocate<float>(count_ / 16);
        // What the driver and the checker need in any case is in place after this.
        kernel(Range(count_ / 16).in_groups_of(group), small).wait();
        const double before = bytes_in_use(context_.device());
        const auto values = context_.allocate<float>(count_);
        kernel(Range(count_).in_groups_of(group), values).wait();
        bench::report("memory", (bytes_in_use(context_.device()) - before) / sizeof(float) / count_);
        validate(values.download(), std::vector<float>(count_, 2));
    }

    void build() { time_build("build", "get_global_id(0)"); }
    /// No proof can take out the guards of its reads.
    void build_indirect() { time_build("build_indirect", "a[0]"); }

private:
    /// From source to the end of the first launch, for 16 reads and 16 writes. Caches have to be empty.
    void time_build(std::string_view name, std::string_view first) {
        constexpr int accesses = 16;
        std::string source =
            fmt::format("kernel void k(global const int* a, global int* b) {{ int i = {};\n", first);
        for (int k = 0; k < accesses; ++k) source += fmt::format("b[{0}] = a[i + {0}];\n", k);
        std::vector<int> ramp(accesses);
        std::iota(ramp.begin(), ramp.end(), 0);
        const auto a = context_.upload(ramp);
        const auto b = context_.allocate<int>(accesses);
        program_.kernel("saxpy")(Range(group).in_groups_of(group), in_, in_, out_, 2.0F).wait();
        bench::report(name, bench::time_once_ms(
                                [&] { context_.build(source + "}").kernel("k")(Range(1), a, b).wait(); }));
        validate(b.download(), ramp);
    }

    static std::vector<float> random_bytes(int count) {
        std::vector<float> values(count);
        std::minstd_rand random(1);
        std::ranges::generate(values, [&] { return static_cast<float>(random() % group); });
        return values;
    }

    template <class... Arguments>
    void time(const Kernel& kernel, const Range& range, const Arguments&... arguments) {
        std::vector<double> on_device;
        const auto launch_and_wait = [&] {
            on_device.push_back(kernel(range, arguments...).elapsed().count());
        };
        bench::report(kernel.name() + " on the host", bench::host_ms(launch_and_wait, runs_));
        bench::report(kernel.name(), bench::median({on_device.end() - runs_, on_device.end()}));
    }

    /// Compares the first results with the host's.
    template <class Answer>
    void expect(int count, const Answer& answer) {
        std::vector<double> expected(count);
        for (int i = 0; i < count; ++i) expected[i] = answer(i);
        validate(std::span<const float>(out_.download()).first(count), expected,
                 {.absolute = 1e-2, .relative = 1e-4});
    }

    int side_;
    int runs_;
    int count_;
    std::vector<float> values_;
    Context context_;
    Program program_ = context_.build(kernels::check_kernels);
    Buffer<float> in_ = context_.upload(values_);
    Buffer<float> out_ = context_.allocate<float>(count_);
};

using NamedRun = std::pair<std::string_view, void (Benchmark::*)()>;
constexpr std::array named_runs{NamedRun{"saxpy", &Benchmark::saxpy},
                                NamedRun{"stencil", &Benchmark::stencil},
                                NamedRun{"matrix_product", &Benchmark::matrix_product},
                                NamedRun{"reduction", &Benchmark::reduction},
                                NamedRun{"histogram", &Benchmark::histogram},
                                NamedRun{"n_body", &Benchmark::n_body},
                                NamedRun{"launch", &Benchmark::launch},
                                NamedRun{"sweep", &Benchmark::sweep},
                                NamedRun{"blur", &Benchmark::mean_filter},
                                NamedRun{"memory", &Benchmark::memory},
                                NamedRun{"build", &Benchmark::build},
                                NamedRun{"build_indirect", &Benchmark::build_indirect}};
constexpr std::size_t usual_runs = 7;

}  // namespace

int main(int argc, char** argv) {
    setenv("CLARION_SPECIALISE", "always", 0);  // The blur that a long job ends up with.
    return bench::run(argc, argv, [](const std::vector<std::string>& arguments) {
        Benchmark benchmark(std::stoi(arguments.at(0)), std::stoi(arguments.at(1)));
        if (arguments.size() == 2) {
            for (const auto& [name, run] : std::span(named_runs).first(usual_runs))
                std::invoke(run, benchmark);
        }
        for (const std::string& name : std::span(arguments).subspan(2)) {
            const auto* run = std::ranges::find(named_runs, name, &NamedRun::first);
            if (run == named_runs.end())
                throw std::invalid_argument("there is nothing called '" + name + "'");
            std::invoke(run->second, benchmark);
        }
    });
}
