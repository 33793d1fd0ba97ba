#include <clarion/detail/host_memory.hpp>
#include <clarion/error.hpp>
#include <clarion/idw_arrays.hpp>

#include "ops/common/overlap.hpp"
#include "ops/idw/arguments.hpp"
#include "ops/idw/blocks.hpp"
#include "ops/idw/interpolation.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clarion {
namespace detail::shepard {
namespace {

template <class T>
UnfilledArray<T> fresh_array(std::size_t count) {
    // Threads that convert neighbouring parts would each fault in the same huge page.
    UnfilledArray<T> array(count);
    prefault(std::as_writable_bytes(array.all()));
    return array;
}

/// Calls `use` with a span or with a Buffer, of doubles or of floats.
template <class Numbers, class Use>
void visit_numbers(std::string_view name, const Numbers& numbers, const Use& use) {
    const auto* array = std::get_if<DeviceArray>(&numbers);
    if (array == nullptr) return numbers.index() == 0 ? use(std::get<0>(numbers)) : use(std::get<1>(numbers));
    if (array->dtype() == dtype_of<double>) return use(array->template as<double>());
    if (array->dtype() == dtype_of<float>) return use(array->template as<float>());
    throw ArgumentError(
        fmt::format("idw(): the {} must be float or double, but are {}", name, array->dtype().kernel_name()));
}

/// An input as doubles on the host, where its bounds and its tree are made.
class HostDoubles {
public:
    HostDoubles(std::string_view name, const IdwInput& input) {
        visit_numbers(name, input, [this](const auto& numbers) { take(numbers); });
    }

    [[nodiscard]] std::span<const double> numbers() const { return numbers_; }

private:
    void take(std::span<const double> given) { numbers_ = given; }

    void take(std::span<const float> given) {
        const std::span<double> copy = make_copy(given.size());
        in_blocks(given.size(), [&](std::size_t begin, std::size_t end) {
            std::ranges::copy(given.subspan(begin, end - begin), copy.subspan(begin).begin());
        });
    }

    template <class T>
    void take(const Buffer<T>& given) {
        const std::span<double> copy = make_copy(given.size());
        given.read_with(given.size(), [&](std::size_t first, std::span<const T> part) {
            std::ranges::copy(part, copy.subspan(first).begin());
        });
    }

    std::span<double> make_copy(std::size_t count) {
        copy_ = fresh_array<double>(count);
        numbers_ = copy_.all();
        return copy_.all();
    }

    UnfilledArray<double> copy_;
    std::span<const double> numbers_;
};

template <class T>
void run_into(const Request& request, std::span<T> results) {
    for (const auto input :
         {request.samples.coordinates, request.samples.values, request.targets.scattered()}) {
        if (overlap(std::as_bytes(input), std::as_writable_bytes(results)))
            throw ArgumentError("idw(): the results overlap an input, which is read until the call ends");
    }
    Interpolation(request).run(0, request.targets.height(), ResultStore(results));
}

template <class T>
void run_into(const Request& request, const Buffer<T>& results) {
    const UnfilledArray<T> on_host = fresh_array<T>(results.size());
    run_into(request, on_host.all());
    results.write(on_host.all());
}

template <class Where>
void interpolate_into(const DeviceGroup& group, const SampleArrays& arrays, const Where& where,
                      const IdwOutput& output, const IdwOptions& options, const Progress& progress) {
    const HostDoubles coordinates("samples' coordinates", arrays.coordinates);
    const HostDoubles values("samples' values", arrays.values);
    const Samples samples{coordinates.numbers(), values.numbers(), arrays.dimensions, arrays.columns};
    const Places places = checked_call("idw", samples, where, options);
    check_result_size("idw", places.size(), samples.columns);
    visit_numbers("results", output, [&]<class Results>(const Results& results) {
        if (results.size() != places.size() * samples.columns) {
            throw ArgumentError(
                fmt::format("idw(): there is room for {} results, but {} targets have {} each",
                            results.size(), places.size(), samples.columns));
        }
        if (std::same_as<typename Results::value_type, float>) check_fits_floats("idw", samples);
        run_into({group, {}, samples, places, options, progress}, results);
    });
}

}  // namespace
}  // namespace detail::shepard

std::size_t idw_result_size(const Grid& grid, std::size_t columns) {
    detail::shepard::check_grid("idw", grid);
    return idw_result_size(grid.width * grid.height, columns);
}

std::size_t idw_result_size(std::size_t targets, std::size_t columns) {
    detail::shepard::check_columns("idw", columns);
    detail::shepard::check_result_size("idw", targets, columns);
    return targets * columns;
}

void idw_into(const DeviceGroup& group, const SampleArrays& samples, const IdwInput& targets,
              const IdwOutput& results, const IdwOptions& options, const Progress& progress) {
    const detail::shepard::HostDoubles places("targets", targets);
    detail::shepard::interpolate_into(group, samples, Targets{places.numbers()}, results, options, progress);
}

void idw_into(const DeviceGroup& group, const SampleArrays& samples, const Grid& grid,
              const IdwOutput& results, const IdwOptions& options, const Progress& progress) {
    detail::shepard::interpolate_into(group, samples, grid, results, options, progress);
}

}  // namespace clarion
