#pragma once

#include <fmt/core.h>

#include <clarion/clarion.hpp>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace clarion::bench {

inline constexpr int warm_ups = 3;

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// Median milliseconds on the device's clock of `job`, which gives an Event. Runs are queued back to back.
template <class Job>
double device_ms(const Job& job, int runs = 31) {
    std::vector<Event> events(warm_ups + runs);
    std::ranges::generate(events, job);
    std::vector<double> times;
    for (const Event& event : std::span(events).last(runs)) times.push_back(event.elapsed().count());
    return median(times);
}

template <class Job>
double time_once_ms(const Job& job) {
    const auto start = std::chrono::steady_clock::now();
    job();
    return Milliseconds(std::chrono::steady_clock::now() - start).count();
}

/// Median milliseconds on the host's clock of `job`, which waits for its own result.
template <class Job>
double host_ms(const Job& job, int runs = 31) {
    for (int run = 0; run < warm_ups; ++run) job();
    std::vector<double> times(runs);
    std::ranges::generate(times, [&] { return time_once_ms(job); });
    return median(times);
}

/// One "name<TAB>value" line, as harness.py reads them.
template <class Value>
void report(std::string_view name, const Value& value) {
    fmt::print("{}\t{}\n", name, value);
}

/// Writes an array for numpy.fromfile().
template <HostArray R>
void save_array(const std::string& path, const R& values) {
    const auto bytes = std::as_bytes(std::span(values));
    std::ofstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
}

/// Reads what numpy's tofile() wrote.
inline std::vector<double> load_doubles(const std::filesystem::path& path) {
    const std::size_t bytes = std::filesystem::file_size(path);
    std::vector<double> numbers(bytes / sizeof(double));
    std::ifstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.read(reinterpret_cast<char*>(numbers.data()),
              static_cast<std::streamsize>(numbers.size() * sizeof(double)));
    return numbers;
}

/// Runs `benchmark(arguments)` as main(): a result that fails validation gives status 1 and no figure.
template <class Benchmark>
int run(int argc, char** argv, const Benchmark& benchmark) try {
    benchmark(std::vector<std::string>(argv + 1, argv + argc));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
}

}  // namespace clarion::bench
