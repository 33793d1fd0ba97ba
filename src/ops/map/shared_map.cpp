// map() over host arrays, in parts.

#include <clarion/map.hpp>

#include <algorithm>
#include <vector>

#include "ops/common/input_copy.hpp"
#include "ops/common/overlap.hpp"
#include "ops/map/launch.hpp"

namespace clarion::detail {

namespace {

/// Parts start on a cache line of their own, and each but the last fills its work-groups.
constexpr std::size_t map_granularity = 4096;

template <class Byte>
std::span<Byte> bytes_of(Byte* array, DType type, std::size_t first, std::size_t count) {
    return {array + first * type.size, count * type.size};
}

class SharedMap {
public:
    SharedMap(std::string_view expression, DType type, std::span<std::byte> output,
              std::span<const HostInput> inputs)
        : expression_(expression),
          type_(type),
          output_(output),
          length_(output.size() / type.size),
          inputs_(inputs.begin(), inputs.end()) {}

    void run(const DeviceGroup& group) {
        std::string key(expression_);
        key += type_.kernel_name();
        for (std::size_t n = 0; n < inputs_.size(); ++n) {
            HostInput& input = inputs_[n];
            key += input.type.kernel_name();
            if (!input.length) continue;
            key += '*';
            check_map_length(expression_, n, *input.length, length_);
            bytes_per_element_ += input.type.size;
            set_aside_if_overwritten(group.contexts().front(), input);
        }
        // An empty map still tells of a wrong expression, as on one Context.
        group.share(std::max<std::size_t>(1, length_),
                    [this](const Context& context, const Part& part) { run_part(context, part); },
                    {.key = std::move(key), .granularity = map_granularity});
    }

private:
    void set_aside_if_overwritten(const Context& context, HostInput& input) {
        const auto read = bytes_of(static_cast<const std::byte*>(input.data), input.type, 0, length_);
        if (overlap(read, output_bytes(0, length_)))
            input.data = copies_.emplace_back(copy_input(context, read.data(), read.size())).get();
    }

    [[nodiscard]] std::span<std::byte> output_bytes(std::size_t first, std::size_t count) const {
        return bytes_of(output_.data(), type_, first, count);
    }

    void run_part(const Context& context, const Part& part) const {
        const Device& device = context.device();
        const std::size_t most = std::max<std::size_t>(
            1, std::min(device.max_allocation, device.global_memory / 2) / bytes_per_element_);
        const std::size_t end = std::min(part.first + part.count, length_);
        std::size_t first = part.first;
        do {
            run_piece(context, first, std::min(most, end - first));
            first += most;
        } while (first < end);
    }

    void run_piece(const Context& context, std::size_t first, std::size_t count) const {
        // A CPU device works in the arrays themselves, unless a vector type wants more alignment than is
        // sure.
        const auto borrows = [&](DType type) {
            return context.device().type == DeviceType::cpu && type.size <= sizeof(double) && count != 0;
        };
        std::vector<Argument> arguments;
        for (const auto& [type, data, length] : inputs_) {
            if (!length) {
                arguments.push_back(Argument::value(type, data));
                continue;
            }
            const auto bytes = bytes_of(static_cast<const std::byte*>(data), type, first, count);
            arguments.emplace_back(borrows(type) ? context.borrow(bytes) : context.upload(bytes), type);
        }
        const std::span<std::byte> bytes = output_bytes(first, count);
        const bool direct = borrows(type_);
        const auto result = direct ? context.borrow(bytes) : context.allocate<std::byte>(bytes.size());
        launch_map_from(first, context, {result, type_}, expression_, arguments);
        if (direct) {
            result.sync_to_host();
        } else {
            result.read(bytes);
        }
    }

    std::string_view expression_;
    DType type_;
    std::span<std::byte> output_;
    std::size_t length_;
    std::vector<HostInput> inputs_;
    std::size_t bytes_per_element_ = type_.size;
    std::vector<std::shared_ptr<const std::byte>> copies_;
};

}  // namespace

}  // namespace clarion::detail

void clarion::launch_map(const DeviceGroup& group, DType dtype, std::span<std::byte> output,
                         std::string_view expression, std::span<const HostInput> inputs) {
    detail::check_map_type(expression, dtype, inputs.size());
    if (output.size() % dtype.size != 0) {
        throw ArgumentError(fmt::format("map(\"{}\"): {} bytes are no whole number of {}", expression,
                                        output.size(), dtype.name()));
    }
    detail::SharedMap(expression, dtype, output, inputs).run(group);
}
