// map() over host arrays, in parts.

#include <fmt/core.h>

#include <clarion/error.hpp>
#include <clarion/map.hpp>
#include <clarion/pipeline.hpp>

#include <algorithm>
#include <array>
#include <functional>
#include <vector>

#include "ops/common/input_copy.hpp"
#include "ops/common/overlap.hpp"
#include "ops/common/rounding.hpp"
#include "ops/map/launch.hpp"

namespace clarion {

namespace {

/// Parts start on a cache line of their own, and each but the last fills its work-groups.
constexpr std::size_t map_granularity = 4096;

template <class Byte>
std::span<Byte> bytes_of(Byte* array, DType type, std::size_t first, std::size_t count) {
    return {array + first * type.size, count * type.size};
}

std::span<const std::byte> bytes_of(const HostInput& input, std::size_t first, std::size_t count) {
    return bytes_of(static_cast<const std::byte*>(input.data), input.type, first, count);
}

template <class Byte>
detail::HostRows<Byte> one_row(std::span<Byte> bytes) {
    return {bytes.data(), bytes.size(), bytes.size()};
}

/// One device's part of a call.
class MapPart {
public:
    MapPart(const Context& context, DType type, std::byte* output, std::string_view expression,
            std::span<const HostInput> inputs)
        : context_(context), type_(type), output_(output), expression_(expression), inputs_(inputs) {}

    void run(std::size_t first, std::size_t count) const {
        std::size_t read = 0;
        std::size_t widest = type_.size;
        for (const HostInput& input : inputs_) {
            if (!input.length) continue;
            read += input.type.size;
            widest = std::max(widest, input.type.size);
        }
        const Device& device = context_.device();
        const std::size_t room =
            std::min(device.max_allocation, device.global_memory / 2) / (read + type_.size);
        // A CPU device works in the arrays themselves, unless a vector type wants more alignment than is
        // sure.
        if (device.type == DeviceType::cpu && !context_.stages() && widest <= sizeof(double)) {
            const std::size_t most = std::max<std::size_t>(1, room);
            for (std::size_t done = 0; done == 0 || done < count; done += most)
                in_host_memory(first + done, std::min(most, count - done));
            return;
        }
        const std::size_t pieces = Pipeline::pieces_for(context_, count * std::max(read, type_.size));
        const std::size_t even = detail::round_up(detail::divide_up(count, pieces), 64);
        in_pieces(first, count, std::max<std::size_t>(1, std::min(even, room / Pipeline::depth)));
    }

private:
    /// `array_of(input)` gives each array's buffer, in order.
    template <class ArrayOf>
    void launch(std::size_t first, const Buffer<std::byte>& result, const ArrayOf& array_of) const {
        std::vector<Argument> arguments;
        arguments.reserve(inputs_.size());
        for (const HostInput& input : inputs_) {
            arguments.push_back(input.length ? Argument(array_of(input), input.type)
                                             : Argument::value(input.type, input.data));
        }
        detail::launch_map_from(first, context_, {result, type_}, expression_, arguments);
    }

    void in_host_memory(std::size_t first, std::size_t count) const {
        const auto result = context_.borrow(bytes_of(output_, type_, first, count));
        // The last of a borrowed buffer waits for the device when it is dropped, so all are kept to the end.
        std::array<Buffer<std::byte>, detail::map_input_names.size()> borrowed;
        launch(first, result, [&](const HostInput& input) {
            return borrowed[static_cast<std::size_t>(&input - inputs_.data())] =
                       input.data == output_ ? result : context_.borrow(bytes_of(input, first, count));
        });
        result.sync_to_host();
    }

    void in_pieces(std::size_t first, std::size_t count, std::size_t per_piece) const {
        const auto start = [=](std::size_t piece) { return first + piece * per_piece; };
        const auto length = [=](std::size_t piece) { return std::min(per_piece, count - piece * per_piece); };
        Pipeline pipeline(context_, std::max<std::size_t>(1, detail::divide_up(count, per_piece)));
        for (const HostInput& input : inputs_) {
            if (!input.length) continue;
            pipeline.add_input<std::byte>(
                [&](std::size_t piece) { return length(piece) * input.type.size; },
                [&](std::size_t piece, std::size_t at, std::span<std::byte> part) {
                    detail::gather(one_row(bytes_of(input, start(piece), length(piece))), at, part);
                });
        }
        pipeline.add_output<std::byte>(
            [&](std::size_t piece) { return length(piece) * type_.size; },
            [&](std::size_t piece, std::size_t at, std::span<const std::byte> part) {
                detail::scatter(part, one_row(bytes_of(output_, type_, start(piece), length(piece))), at);
            },
            bytes_of(output_, type_, first, count));
        pipeline.run([&](std::size_t piece, Pipeline::Buffers buffers) {
            std::size_t next = 0;
            launch(start(piece), buffers.back(), [&](const HostInput& /*input*/) { return buffers[next++]; });
        });
    }

    const Context& context_;
    DType type_;
    std::byte* output_;
    std::string_view expression_;
    std::span<const HostInput> inputs_;
};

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
    std::vector<std::vector<std::byte>> numbers;
    std::string key(expression);
    key += dtype.kernel_name();
    for (std::size_t n = 0; n < sources.size(); ++n) {
        HostInput& input = sources[n];
        key += input.type.kernel_name();
        if (!input.length) {
            // Each piece reads a number again, and it may be an element of the output.
            const auto* number = static_cast<const std::byte*>(input.data);
            input.data = numbers.emplace_back(number, number + input.type.size).data();
            continue;
        }
        key += '*';
        detail::check_map_length(expression, n, *input.length, length);
        const auto read = bytes_of(input, 0, length);
        const bool in_place = read.data() == output.data() && read.size() == output.size();
        if (!detail::overlap(read, output) || (in_place && group.contexts().size() == 1)) continue;
        copies.push_back(detail::copy_input(group.contexts().front(), read.data(), read.size()));
        input.data = copies.back().get();
    }

    const auto map_part = [&](const Context& context, const Part& part) {
        MapPart(context, dtype, output.data(), expression, sources)
            .run(part.first, std::min(part.count, length - part.first));
    };
    // An empty map still tells of a wrong expression, as on one Context.
    group.share(std::max<std::size_t>(1, length), std::cref(map_part),
                {.key = std::move(key), .granularity = map_granularity, .work_waits = true});
}

}  // namespace clarion
