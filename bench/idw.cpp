// Clarion's side of idw_gpu.py, which writes the input and validates the results before it prints a figure.
//
//   bench_idw FOLDER                              to the targets in the folder
//   bench_idw FOLDER XMIN YMIN XMAX YMAX SIDE     to a square grid

#include "harness.hpp"

namespace {

using namespace clarion;

constexpr int runs = 11;

template <class Where>
void measure(const std::string& folder, const Where& where) {
    const Context context;
    const auto coordinates = bench::load_doubles(folder + "/coordinates");
    const auto values = bench::load_doubles(folder + "/values");
    const auto job = [&] {
        return idw(context, {coordinates, values}, where, {.method = IdwMethod::direct});
    };
    bench::save_array(folder + "/results", job());

    std::vector<double> kernel_times(runs);
    std::ranges::generate(kernel_times, [&] {
        const Profiler profiler(context);
        job();
        return profiler.total(Timing::Kind::kernel).count();
    });
    bench::report("device", context.device().name);
    bench::report("kernels", bench::median(kernel_times));
    bench::report("call", bench::host_ms(job, runs));
}

void benchmark(const std::vector<std::string>& arguments) {
    const std::string& folder = arguments.at(0);
    if (arguments.size() == 1) {
        measure(folder, Targets{bench::load_doubles(folder + "/targets")});
    } else {
        const auto number = [&](std::size_t index) { return std::stod(arguments.at(index)); };
        const std::size_t side = std::stoul(arguments.at(5));
        measure(folder, Grid{number(1), number(2), number(3), number(4), side, side});
    }
}

}  // namespace

int main(int argc, char** argv) {
    return bench::run(argc, argv, benchmark);
}
