#include <fmt/core.h>

#include <clarion/error.hpp>
#include <clarion/scan.hpp>

#include "ops/common/host_pieces.hpp"
#include "ops/common/self_test.hpp"
#include "ops/scan/scanner.hpp"

namespace clarion {

namespace {

void check_scan_type(DType type, std::string_view role, const Device& device) {
    if (type.lanes() != 1 || !(type.is_integer() || type.is_floating())) {
        throw ArgumentError(fmt::format(
            "scan(): the {} must hold single numbers of a known sign, such as std::uint8_t or float, but "
            "holds {}",
            role, type.host_name()));
    }
    if (type.scalar == Scalar::float64 && !device.fp64) {
        throw ArgumentError(fmt::format(
            "scan(): the {} is of doubles, which {} lacks; make it float32, or choose another device", role,
            device.label()));
    }
}

void check_scan(const Device& device, DType input, std::size_t count, DType result,
                std::size_t result_bytes) {
    check_scan_type(input, "input", device);
    check_scan_type(result, "result", device);
    if (input.is_floating() && result.is_integer()) {
        throw ArgumentError(fmt::format("scan(): sums of {} need a floating result, but it is {}",
                                        input.name(), result.name()));
    }
    if (result_bytes != count * result.size) {
        throw ArgumentError(
            fmt::format("scan(): the input has {} elements, but the result has {}", count,
                        static_cast<double>(result_bytes) / static_cast<double>(result.size)));
    }
}

detail::Scanner start_scan(const Context& context, DType input, DType result, const ScanOptions& options) {
    detail::ScanPlan plan(context, detail::scan_method(context.device(), options.kernel_shape), input,
                          result);
    detail::require_long_loops(context, "scan");
    detail::self_test_scan(context, plan, input, result);
    return {context, std::move(plan), options.exclusive};
}

}  // namespace

void scan_into(const Context& context, const DeviceArray& output, const DeviceArray& input,
               const ScanOptions& options) {
    check_scan(context.device(), input.dtype(), input.size(), output.dtype(), output.bytes().size());
    if (input.size() == 0) return;
    detail::Scanner scanner = start_scan(context, input.dtype(), output.dtype(), options);
    Buffer<std::byte> source = input.bytes();
    if (source.overlaps(output.bytes()) && !source.coincides_with(output.bytes())) {
        source = context.scratch<std::byte>("clarion scan input", source.size());
        context.copy(input.bytes(), source);
    }
    scanner.next({source, input.dtype(), input.shape()}, output);
}

void scan_into(const Context& context, DType dtype, std::span<std::byte> output, AnySpan input,
               const ScanOptions& options) {
    check_scan(context.device(), input.dtype, input.size, dtype, output.size());
    if (input.size == 0) return;
    detail::Scanner scanner = start_scan(context, input.dtype, dtype, options);
    detail::for_each_piece(context, input, dtype, output,
                           [&](const DeviceArray& from, const DeviceArray& to) { scanner.next(from, to); });
}

}  // namespace clarion
