// map() over host arrays, in parts.

#include <clarion/map.hpp>

#include <algorithm>
#include <list>

#include "ops/common/input_copy.hpp"
#include "ops/common/overlap.hpp"
#include "ops/map/lengths.hpp"

namespace clarion::detail {

namespace {

/// Parts start on a cache line of their own, and each but the last fills its work-groups.
constexpr std::size_t map_granularity = 4096;

template <class Byte>
std::span<Byte> bytes_of(Byte* array, Type type, std::size_t first, std::size_t count) {
    return {array + first * type.size, count * type.size};
}

class SharedMap {
public:
    SharedMap(std::string_view expression, const HostOutput& output, std::span<const HostInput> inputs)
        : expression_(expression), output_(output), inputs_(inputs.begin(), inputs.end()) {}

    void run(const DeviceGroup& group) {
        std::string key(expression_);
        key += kernel_type_name(output_.type);
        for (std::size_t n = 0; n < inputs_.size(); ++n) {
            HostInput& input = inputs_[n];
            key += kernel_type_name(input.type);
            if (!input.length) continue;
            key += '*';
            check_map_length(expression_, n, *input.length, output_.length);
            bytes_per_element_ += input.type.size;
            set_aside_if_overwritten(group.contexts().front(), input);
        }
        // An empty map still tells of a wrong expression, as on one Context.
        group.share(std::max<std::size_t>(1, output_.length),
                    [this](const Context& context, const Part& part) { run_part(context, part); },
                    {.key = std::move(key), .granularity = map_granularity});
    }

private:
    void set_aside_if_overwritten(const Context& context, HostInput& input) {
        const auto read =
            bytes_of(static_cast<const std::uint8_t*>(input.data), input.type, 0, output_.length);
        if (overlap(read, output_bytes(0, output_.length)))
            input.data = copies_.emplace_back(context, read.size()).fill(read.data(), read.size()).data();
    }

    [[nodiscard]] std::span<std::uint8_t> output_bytes(std::size_t first, std::size_t count) const {
        return bytes_of(static_cast<std::uint8_t*>(output_.data), output_.type, first, count);
    }

    void run_part(const Context& context, const Part& part) const {
        const Device& device = context.device();
        const std::size_t most = std::max<std::size_t>(
            1, std::min(device.max_allocation, device.global_memory / 2) / bytes_per_element_);
        const std::size_t end = std::min(part.first + part.count, output_.length);
        std::size_t first = part.first;
        do {
            run_piece(context, first, std::min(most, end - first));
            first += most;
        } while (first < end);
    }

    void run_piece(const Context& context, std::size_t first, std::size_t count) const {
        // A CPU device works in the arrays themselves, unless a vector type wants more alignment than is
        // sure.
        const auto borrows = [&](Type type) {
            return context.device().type == DeviceType::cpu && type.size <= sizeof(double) && count != 0;
        };
        std::array<Buffer<std::uint8_t>, 4> buffers;
        std::vector<Argument> arguments;
        for (std::size_t n = 0; n < inputs_.size(); ++n) {
            const auto& [type, data, length] = inputs_[n];
            if (!length) {
                arguments.push_back({.kind = Argument::Kind::value, .type = type, .value = data});
                continue;
            }
            const auto bytes = bytes_of(static_cast<const std::uint8_t*>(data), type, first, count);
            buffers[n] = borrows(type) ? context.borrow(bytes) : context.upload(bytes);
            arguments.push_back(
                {.kind = Argument::Kind::buffer, .type = type, .memory = &Access::memory(buffers[n])});
        }
        const std::span<std::uint8_t> bytes = output_bytes(first, count);
        const bool direct = borrows(output_.type);
        const auto result = direct ? context.borrow(bytes) : context.allocate<std::uint8_t>(bytes.size());
        launch_map(context, expression_,
                   {.kind = Argument::Kind::buffer, .type = output_.type, .memory = &Access::memory(result)},
                   arguments, first);
        if (direct) {
            result.sync_to_host();
        } else {
            result.read(bytes);
        }
    }

    std::string_view expression_;
    HostOutput output_;
    std::vector<HostInput> inputs_;
    std::size_t bytes_per_element_ = output_.type.size;
    std::list<InputCopy> copies_;
};

}  // namespace

void share_map(const DeviceGroup& group, std::string_view expression, const HostOutput& output,
               std::span<const HostInput> inputs) {
    SharedMap(expression, output, inputs).run(group);
}

}  // namespace clarion::detail
