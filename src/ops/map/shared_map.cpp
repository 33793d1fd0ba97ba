// map() over host arrays, in parts.

#include <fmt/core.h>

#include <clarion/error.hpp>
#include <clarion/map.hpp>

#include <algorithm>
#include <functional>
#include <vector>

#include "ops/common/input_copy.hpp"
#include "ops/common/overlap.hpp"
#include "ops/map/launch.hpp"

namespace clarion {

namespace {

/// Parts start on a cache line of their own, and each but the last fills its work-groups.
constexpr std::size_t map_granularity = 4096;

template <class Byte>
std::span<Byte> bytes_of(Byte* array, DType type, std::size_t first, std::size_t count) {
    return {array + first * type.size, count * type.size};
}

/// Fills `bytes`, the result's elements from `first` on.
void map_piece(const Context& context, std::size_t first, DType result_type, std::span<std::byte> bytes,
               std::string_view expression, std::span<const HostInput> inputs) {
    const std::size_t count = bytes.size() / result_type.size;
    // A CPU device works in the arrays themselves, unless a vector type wants more alignment than is sure.
    const auto borrows = [&](DType type) {
        return context.device().type == DeviceType::cpu && type.size <= sizeof(double) && count != 0;
    };
    std::vector<Argument> arguments;
    for (const auto& [type, data, length] : inputs) {
        if (!length) {
            arguments.push_back(Argument::value(type, data));
            continue;
        }
        const auto read = bytes_of(static_cast<const std::byte*>(data), type, first, count);
        arguments.emplace_back(borrows(type) ? context.borrow(read) : context.upload(read), type);
    }
    const bool direct = borrows(result_type);
    const auto result = direct ? context.borrow(bytes) : context.allocate<std::byte>(bytes.size());
    detail::launch_map_from(first, context, {result, result_type}, expression, arguments);
    if (direct) {
        result.sync_to_host();
    } else {
        result.read(bytes);
    }
}

}  // namespace

void launch_map(const DeviceGroup& group, DType dtype, std::span<std::byte> output,
                std::string_view expression, std::span<const HostInput> inputs) {
    detail::check_map_type(expression, dtype, inputs.size());
    if (output.size() % dtype.size != 0) {
        throw ArgumentError(fmt::format("map(\"{}\"): {} bytes are no whole number of {}", expression,
                                        output.size(), dtype.name()));
    }
    const std::size_t length = output.size() / dtype.size;
    std::vector<HostInput> sources(inputs.begin(), inputs.end());
    std::vector<std::shared_ptr<const std::byte>> copies;  // Of the inputs that the result overwrites.
    std::size_t bytes_per_element = dtype.size;
    std::string key(expression);
    key += dtype.kernel_name();
    for (std::size_t n = 0; n < sources.size(); ++n) {
        HostInput& input = sources[n];
        key += input.type.kernel_name();
        if (!input.length) continue;
        key += '*';
        detail::check_map_length(expression, n, *input.length, length);
        bytes_per_element += input.type.size;
        const auto read = bytes_of(static_cast<const std::byte*>(input.data), input.type, 0, length);
        if (!detail::overlap(read, output)) continue;
        copies.push_back(detail::copy_input(group.contexts().front(), read.data(), read.size()));
        input.data = copies.back().get();
    }

    const auto map_part = [&](const Context& context, const Part& part) {
        const Device& device = context.device();
        const std::size_t most = std::max<std::size_t>(
            1, std::min(device.max_allocation, device.global_memory / 2) / bytes_per_element);
        const std::size_t end = std::min(part.first + part.count, length);
        std::size_t first = part.first;
        do {
            const auto piece = bytes_of(output.data(), dtype, first, std::min(most, end - first));
            map_piece(context, first, dtype, piece, expression, sources);
            first += most;
        } while (first < end);
    };
    // An empty map still tells of a wrong expression, as on one Context.
    group.share(std::max<std::size_t>(1, length), std::cref(map_part),
                {.key = std::move(key), .granularity = map_granularity});
}

}  // namespace clarion
