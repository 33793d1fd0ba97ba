#include <fmt/core.h>

#include <clarion/error.hpp>
#include <clarion/map.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>
#include <unordered_map>

#include "ops/common/rounding.hpp"
#include "ops/map/expression.hpp"
#include "ops/map/lengths.hpp"
#include "ops/map/self_test.hpp"
#include "ops/map/source.hpp"

namespace clarion::detail {

namespace {

std::size_t length(const Argument& buffer) {
    return buffer.memory->size() / buffer.type.size;
}

/// A device without doubles takes a single number as a float, as its compiler takes a literal.
Argument as_float(const Argument& number, float& room, std::string_view expression) {
    double value = 0;
    std::memcpy(&value, number.value, sizeof(value));
    room = static_cast<float>(value);
    if (std::fpclassify(room) == std::fpclassify(value)) return argument(room);
    throw ArgumentError(fmt::format("map(\"{}\"): {} is beyond a float's range, and the device lacks doubles",
                                    expression, value));
}

std::size_t elements_per_item(const Device& device, Type result) {
    if (device.type == DeviceType::cpu) return 1;
    return std::max<std::size_t>(1, 16 / std::max<std::size_t>(2, result.size));
}

SizedKernel build_map(const Context& context, std::string_view expression, Type result,
                      std::span<const Argument> inputs) {
    const Device& device = context.device();
    const std::string source = map_source(expression, result, inputs, device);
    SizedKernel map = build_within_group_limit(
        device, "map", device.type == DeviceType::cpu ? 4096 : 256, [&](std::size_t size) {
            return context.build(source, fmt::format("-DGROUP_SIZE={} -DELEMENTS_PER_ITEM={}", size,
                                                     elements_per_item(device, result)));
        });
    if (parse_expression(expression)) return map;
    throw ArgumentError(
        fmt::format("map(\"{}\"): it takes one plain expression, without assignments or statements; write a "
                    "kernel for more",
                    expression));
}

/// Saves a warm call from working out its source again.
class MapKernels {
public:
    SizedKernel find(const Context& context, std::string_view expression, Type result,
                     std::span<const Argument> inputs) {
        std::string key{static_cast<char>(inputs.size()), static_cast<char>(result.scalar),
                        static_cast<char>(result.size)};
        for (const Argument& input : inputs)
            key += {static_cast<char>(input.kind), static_cast<char>(input.type.scalar),
                    static_cast<char>(input.type.size)};
        key += expression;
        std::unique_lock lock(mutex_);
        if (const auto known = kernels_.find(key); known != kernels_.end()) return known->second;
        lock.unlock();
        SizedKernel map = build_map(context, expression, result, inputs);
        lock.lock();
        if (kernels_.size() == most_kept) kernels_.clear();
        return kernels_.try_emplace(std::move(key), std::move(map)).first->second;
    }

private:
    static constexpr std::size_t most_kept = 256;
    std::mutex mutex_;
    std::unordered_map<std::string, SizedKernel> kernels_;
};

}  // namespace

void check_map_length(std::string_view expression, std::size_t input, std::size_t length,
                      std::size_t wanted) {
    if (length == wanted) return;
    throw ArgumentError(fmt::format("map(\"{}\"): input {} has {} elements, but the result has {}",
                                    expression, map_input_names[input], length, wanted));
}

Event launch_map(const Context& context, std::string_view expression, const Argument& output,
                 std::span<const Argument> inputs, std::uint64_t origin) {
    const std::uint64_t count = length(output);
    for (std::size_t n = 0; n < inputs.size(); ++n) {
        if (inputs[n].kind == Argument::Kind::buffer)
            check_map_length(expression, n, length(inputs[n]), count);
    }

    std::vector<Argument> arguments{output, argument(count), argument(origin)};
    arguments.insert(arguments.end(), inputs.begin(), inputs.end());
    const std::span passed = std::span(arguments).last(inputs.size());
    std::array<float, map_input_names.size()> floats{};
    for (std::size_t n = 0; n < passed.size() && !context.device().fp64; ++n) {
        if (passed[n].kind == Argument::Kind::value && passed[n].type == type_of<double>)
            passed[n] = as_float(passed[n], floats[n], expression);
    }
    const SizedKernel map = context.workspace<MapKernels>().find(context, expression, output.type, passed);
    for (Argument& each : arguments) each.type = as_stored(each.type);

    const std::size_t per_item = elements_per_item(context.device(), output.type);
    const Range range = Range{divide_up(count, per_item)}.rounded_up_to(map.group_size);
    if (count != 0) self_test_map(context, map, per_item, range, arguments[0].type, passed);
    return Access::launch(map.kernel, range, arguments);
}

}  // namespace clarion::detail
