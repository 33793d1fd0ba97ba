#include <CL/cl_half.h>

#include <clarion/validate.hpp>

#include <cstring>
#include <numeric>

#include "ops/common/self_test.hpp"
#include "ops/scan/scanner.hpp"

namespace clarion::detail {

namespace {

std::vector<std::byte> as_elements(DType type, std::span<const std::uint32_t> numbers) {
    std::vector<std::byte> bytes(numbers.size() * type.size);
    dispatch(type, [&]<class T>(T element) {
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            element = type.scalar == Scalar::float16
                          ? static_cast<T>(cl_half_from_float(static_cast<float>(numbers[i]), CL_HALF_RTE))
                          : static_cast<T>(numbers[i]);
            std::memcpy(&bytes[i * sizeof(T)], &element, sizeof(T));
        }
    });
    return bytes;
}

/// The numbers are small, so every order of adding them is exact.
void run_tiny_scan(const Context& context, ScanPlan plan, DType input, DType result, bool exclusive) {
    // Two rounds, of which the first has more than a block, and the second ends within a tile and a vector.
    plan.round_length = plan.tile * (plan.method == ScanMethod::look_back ? plan.scan.group_size / 2 + 2 : 3);
    const std::size_t count = plan.round_length + plan.tile * 7 / 4 + 3;
    std::vector<std::uint32_t> numbers(count);
    const std::size_t step = result.scalar == Scalar::float16 ? 101 : 1;  // A half ends at 65,504.
    for (std::size_t i = 0; i < count; i += step) numbers[i] = static_cast<std::uint32_t>(i + i / 1009) % 7;

    // The elements behind the output must stay as they are.
    std::vector<std::uint32_t> sums(count + 16, 99);
    const auto output = context.upload(as_elements(result, sums));
    sums[0] = 0;
    std::partial_sum(numbers.begin(), numbers.end() - (exclusive ? 1 : 0),
                     sums.begin() + (exclusive ? 1 : 0));

    Scanner(context, plan, exclusive)
        .next({context.upload(as_elements(input, numbers)), input, {count}}, {output, result, {sums.size()}});
    const std::vector<std::byte> actual = output.download();
    const std::vector<std::byte> expected = as_elements(result, sums);
    const Comparison comparison =
        compare({plan.result, actual.data(), sums.size()}, {plan.result, expected.data(), sums.size()});
    if (!comparison.passed()) throw ValidationError(comparison);
}

}  // namespace

void self_test_scan(const Context& context, const ScanPlan& plan, DType input, DType result) {
    const auto test = [&] {
        for (const bool exclusive : {false, true}) run_tiny_scan(context, plan, input, result, exclusive);
    };
    self_test_once(context, plan.scan.program, "scan", std::cref(test));
}

}  // namespace clarion::detail
