// Clarion's side of idw_neighbours.py, which writes the samples and checks the results before it prints a
// figure.
//
//   bench_idw_neighbours FOLDER NEIGHBOURS XMIN YMIN XMAX YMAX SIDE

#include "harness.hpp"

#include <ctime>

namespace {

using namespace clarion;

constexpr int timed_calls = 5;

void measure_neighbours(const std::vector<std::string>& arguments) {
    const auto number = [&](std::size_t index) { return std::stod(arguments.at(index)); };
    const std::size_t side = std::stoul(arguments.at(6));
    const Grid grid{number(2), number(3), number(4), number(5), side, side};
    const IdwOptions options{.neighbors = std::stoul(arguments.at(1))};
    // Each sample's x and y, and then each one's value.
    const std::vector<double> numbers = bench::load_doubles(arguments.at(0) + "/samples");
    const std::size_t count = numbers.size() / 3;
    const Samples samples{std::span(numbers).first(2 * count), std::span(numbers).last(count)};

    const Context context;
    const auto job = [&] { return idw(context, samples, grid, options); };
    bench::save_array(arguments.at(0) + "/results", job());

    const std::clock_t start = std::clock();
    bench::report("call", bench::host_ms(job, timed_calls));
    const auto processor_ms = 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    bench::report("processor", processor_ms / (bench::warm_ups + timed_calls));
    bench::report("device", context.device().name);
}

}  // namespace

int main(int argc, char** argv) {
    return bench::run(argc, argv, measure_neighbours);
}
