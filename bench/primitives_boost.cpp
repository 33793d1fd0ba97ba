// Boost.Compute's side of primitives.py, built only on request.
//
//   bench_primitives_boost PLATFORM DEVICE LOG2_LENGTH RUNS
//
// For each job it prints the median milliseconds of a whole call, and the relative error of its result.

#include <algorithm>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/transform_reduce.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>
#include <chrono>
#include <cmath>
#include <iostream>
#include <numeric>
#include <random>
#include <vector>

namespace compute = boost::compute;

int main(int argc, char** argv) try {
    if (argc != 5) return 2;
    const std::vector<compute::device> devices = compute::system::devices();
    const auto device = std::ranges::find_if(devices, [&](const compute::device& each) {
        return each.platform().name() == argv[1] && each.name() == argv[2];
    });
    if (device == devices.end()) return 2;
    const compute::context context(*device);
    compute::command_queue queue(context, *device);

    std::vector<float> xs(std::size_t{1} << std::stoul(argv[3]));
    std::vector<float> ys(xs.size());
    std::minstd_rand random(1);
    for (auto* values : {&xs, &ys})
        std::ranges::generate(*values, [&] { return static_cast<float>(random()) * 0x1p-31F; });
    const double sum = std::accumulate(xs.begin(), xs.end(), 0.0);
    const double dot = std::inner_product(xs.begin(), xs.end(), ys.begin(), 0.0);
    const compute::vector<float> x(xs.begin(), xs.end(), queue);
    const compute::vector<float> y(ys.begin(), ys.end(), queue);
    compute::vector<float> out(xs.size(), context);

    // The result that is checked is the last element of `out`.
    const auto last = out.end() - 1;
    const auto report = [&](const char* name, double expected, const auto& job) {
        std::vector<double> times(std::stoul(argv[4]));
        job();
        queue.finish();
        for (double& time : times) {
            const auto start = std::chrono::steady_clock::now();
            job();
            queue.finish();
            time =
                std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
        }
        std::ranges::sort(times);
        std::cout << name << '\t' << times[times.size() / 2] << '\t'
                  << std::abs(last.read(queue) / expected - 1) << '\n';
    };
    report("Sum", sum, [&] { compute::reduce(x.begin(), x.end(), last, queue); });
    report("Dot product", dot, [&] {
        compute::transform_reduce(x.begin(), x.end(), y.begin(), last, compute::multiplies<float>(),
                                  compute::plus<float>(), queue);
    });
    report("Scan", sum, [&] { compute::inclusive_scan(x.begin(), x.end(), out.begin(), queue); });
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
