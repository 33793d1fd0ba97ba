// map() over host arrays, in parts.

#include <fmt/core.h>

#include <clarion/error.hpp>
#include <clarion/map.hpp>
#include <clarion/pipeline.hpp>

#include <algorithm>
#include <functional>
#include <vector>

#include "ops/common/host_inputs.hpp"
#include "ops/common/input_copy.hpp"
#include "ops/common/overlap.hpp"
#include "ops/common/rounding.hpp"
#include "ops/expression/inputs.hpp"
#include "ops/map/launch.hpp"

namespace clarion {

namespace {

/// Parts start on a cache line of their own, and each but the last fills its work-groups.
constexpr std::size_t map_granularity = 4096;

/// One device's part of a call.
class MapPart {
public:
    MapPart(const Context& context, DType type, std::byte* output, std::string_view expression,
            std::span<const HostInput> inputs)
        : context_(context), type_(type), output_(output), expression_(expression), inputs_(inputs) {}

    void run(std::size_t first, std::size_t count) const {
        const detail::HostRoute route(context_, inputs_, count, type_.size, type_.size);
        const std::size_t pieces = std::max<std::size_t>(1, detail::divide_up(count, route.per_piece));
        const detail::ElementsOfPiece within_part = [&](std::size_t piece) {
            return route.piece_of(count, piece);
        };
        const detail::ElementsOfPiece elements = [&](std::size_t piece) {
            return detail::Elements{first + piece * route.per_piece, within_part(piece).count};
        };
        if (route.borrows) {
            for (std::size_t piece = 0; piece < pieces; ++piece) in_host_memory(elements(piece));
            return;
        }
        Pipeline pipeline(context_, pieces);
        add_arrays(pipeline, inputs_, elements, detail::Elements{first, count}.of(output_, type_), type_,
                   within_part);
        pipeline.run([&](std::size_t piece, Pipeline::Buffers buffers) {
            launch(elements(piece).first, buffers.back(), detail::arguments_of(inputs_, buffers));
        });
    }

private:
    void launch(std::size_t first, const Buffer<std::byte>& result, std::span<const Argument> inputs) const {
        detail::launch_map_from(first, context_, {result, type_}, expression_, inputs, Timed::no);
    }

    void in_host_memory(detail::Elements elements) const {
        const auto result = context_.borrow(elements.of(output_, type_));
        // The last of a borrowed buffer waits for the device when it is dropped, so all are kept to the end.
        const std::vector<Argument> borrowed = detail::arguments_of(inputs_, [&](const HostInput& input) {
            return input.data == output_ ? result : context_.borrow(elements.of(input));
        });
        launch(elements.first, result, borrowed);
        result.sync_to_host();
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
    const detail::ExpressionCall call{"map", expression};
    call.check_type(dtype, inputs.size());
    if (output.size() % dtype.size != 0)
        call.refuse(fmt::format("{} bytes are no whole number of {}", output.size(), dtype.name()));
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
        call.check_length(n, *input.length, length);
        const auto read = detail::Elements{0, length}.of(input);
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
