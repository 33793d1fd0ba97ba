#include <clarion/idw_stages.hpp>

#include "ops/common/embedded_program.hpp"
#include "ops/common/self_test.hpp"
#include "ops/idw/arguments.hpp"

#include "kernels/idw_stages.hpp"
#include "kernels/idw_sum.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <utility>

namespace clarion {
namespace {

namespace shepard = detail::shepard;

constexpr std::size_t max_group_size = 64;

template <class Real>
Program build_stages(const Context& context) {
    constexpr bool doubles = std::same_as<Real, double>;
    if (doubles) shepard::check_doubles("IdwStages", context.device());
    detail::require_long_loops(context, "IdwStages");
    return detail::embedded_program(
        context, std::array{kernels::idw_sum, kernels::idw_stages},
        fmt::format("-DREAL={} -DMAX_GROUP_SIZE={}", doubles ? "double" : "float", max_group_size));
}

template <class Real>
void check_holds(std::string_view call, std::string_view name, const Buffer<Real>& buffer, std::size_t rows,
                 std::size_t row_length) {
    if (buffer.size() / row_length < rows) {
        throw ArgumentError(fmt::format("{}(): '{}' holds {} elements, but needs {} x {}", call, name,
                                        buffer.size(), rows, row_length));
    }
}

template <class Real>
void check_matrix(std::string_view call, IdwMatrixSize size, const Buffer<Real>& matrix) {
    shepard::check_sample_count(call, size.samples);
    check_holds(call, "matrix", matrix, size.targets, size.samples);
}

template <class... Arguments>
Event launch_by_rows(const Kernel& kernel, IdwMatrixSize size, const Arguments&... arguments) {
    const std::size_t group_size = std::min(max_group_size, kernel.max_group_size());
    return kernel(Range{size.targets * group_size}.in_groups_of(group_size), cl_ulong{size.samples},
                  arguments...);
}

/// More samples than a group has work-items, and a target on one of them.
template <class Real>
void run_tiny_stages(const Context& context, const IdwStages<Real>& stages, std::size_t dimensions,
                     double power) {
    constexpr IdwMatrixSize size{.targets = 5, .samples = max_group_size + 7};
    constexpr std::size_t columns = 2;
    // Multiples of 1/1024 are the same numbers in either type.
    std::minstd_rand random;
    const auto numbers = [&](std::size_t count) {
        std::vector<double> made(count);
        for (double& number : made) number = static_cast<double>(random() % 1024) / 1024;
        return made;
    };
    const std::vector<double> coordinates = numbers(size.samples * dimensions);
    const std::vector<double> values = numbers(size.samples * columns);
    std::vector<double> targets = numbers(size.targets * dimensions);
    std::copy_n(coordinates.rbegin(), dimensions, targets.rbegin());

    const auto upload = [&](const std::vector<double>& from) {
        return context.upload(std::vector<Real>(from.begin(), from.end()));
    };
    const auto matrix = context.allocate<Real>(size.targets * size.samples);
    const auto sums = context.allocate<Real>(size.targets);
    const auto means = context.allocate<Real>(size.targets * columns);
    stages.distances(size, dimensions, upload(coordinates), upload(targets), matrix);
    stages.weights(size, matrix, sums, power);
    stages.interpolate(size, columns, matrix, sums, upload(values), means);
    validate(means.download(), reference::idw({coordinates, values, dimensions, columns}, {targets}, {power}),
             {.absolute = 100 * std::numeric_limits<Real>::epsilon()});
}

}  // namespace

template <std::floating_point Real>
IdwStages<Real>::IdwStages(const Context& context) : IdwStages(build_stages<Real>(context)) {
    detail::self_test_once(context, program_, "IdwStages", [&] {
        run_tiny_stages(context, *this, 2, 2);
        run_tiny_stages(context, *this, 3, 2.5);
    });
}

template <std::floating_point Real>
IdwStages<Real>::IdwStages(Program program)
    : program_(std::move(program)),
      distances_(program_.kernel("idw_distances")),
      weights_(program_.kernel("idw_weights")),
      interpolate_(program_.kernel("idw_interpolate")) {}

template <std::floating_point Real>
Event IdwStages<Real>::distances(IdwMatrixSize size, std::size_t dimensions,
                                 const Buffer<Real>& sample_coordinates,
                                 const Buffer<Real>& target_coordinates, const Buffer<Real>& matrix) const {
    constexpr std::string_view call = "IdwStages::distances";
    shepard::check_dimensions(call, dimensions);
    check_matrix(call, size, matrix);
    check_holds(call, "sample_coordinates", sample_coordinates, size.samples, dimensions);
    check_holds(call, "target_coordinates", target_coordinates, size.targets, dimensions);
    return launch_by_rows(distances_, size, cl_ulong{dimensions}, sample_coordinates, target_coordinates,
                          matrix);
}

template <std::floating_point Real>
Event IdwStages<Real>::weights(IdwMatrixSize size, const Buffer<Real>& matrix,
                               const Buffer<Real>& weight_sums, double power) const {
    constexpr std::string_view call = "IdwStages::weights";
    shepard::check_power(call, power);
    check_matrix(call, size, matrix);
    check_holds(call, "weight_sums", weight_sums, size.targets, 1);
    return launch_by_rows(weights_, size, static_cast<Real>(power), matrix, weight_sums);
}

template <std::floating_point Real>
Event IdwStages<Real>::interpolate(IdwMatrixSize size, std::size_t columns, const Buffer<Real>& matrix,
                                   const Buffer<Real>& weight_sums, const Buffer<Real>& sample_values,
                                   const Buffer<Real>& target_values) const {
    constexpr std::string_view call = "IdwStages::interpolate";
    shepard::check_columns(call, columns);
    check_matrix(call, size, matrix);
    check_holds(call, "weight_sums", weight_sums, size.targets, 1);
    check_holds(call, "sample_values", sample_values, size.samples, columns);
    check_holds(call, "target_values", target_values, size.targets, columns);
    return launch_by_rows(interpolate_, size, cl_ulong{columns}, matrix, weight_sums, sample_values,
                          target_values);
}

template class IdwStages<float>;
template class IdwStages<double>;

}  // namespace clarion
