#include "ops/common/host_inputs.hpp"

#include <algorithm>

#include "ops/common/rounding.hpp"

namespace clarion::detail {

namespace {

template <class Byte>
HostRows<Byte> one_row(std::span<Byte> bytes) {
    return {bytes.data(), bytes.size(), bytes.size()};
}

}  // namespace

HostRoute::HostRoute(const Context& context, std::span<const HostInput> inputs, std::size_t count,
                     std::size_t written, std::size_t held) {
    std::size_t read = 0;
    std::size_t widest = written;
    for (const HostInput& input : inputs) {
        if (!input.length) continue;
        read += input.type.size;
        widest = std::max(widest, input.type.size);
    }
    const Device& device = context.device();
    // A vector type wants more alignment than is sure.
    borrows = device.type == DeviceType::cpu && !context.stages() && widest <= sizeof(double);
    std::size_t most = std::min(device.max_allocation, device.global_memory / 2) / (read + held);
    if (!borrows) {
        const std::size_t pieces = Pipeline::pieces_for(context, count * std::max(read, written));
        most = std::min(round_up(divide_up(count, pieces), 64), most / Pipeline::depth);
    }
    per_piece = std::max<std::size_t>(1, most);
}

std::vector<Argument> arguments_of(std::span<const HostInput> inputs,
                                   const std::function<Buffer<std::byte>(const HostInput&)>& buffer_of) {
    std::vector<Argument> arguments;
    arguments.reserve(inputs.size());
    for (const HostInput& input : inputs) {
        arguments.push_back(input.length ? Argument(buffer_of(input), input.type)
                                         : Argument::value(input.type, input.data));
    }
    return arguments;
}

std::vector<Argument> arguments_of(std::span<const HostInput> inputs, Pipeline::Buffers buffers) {
    std::size_t next = 0;
    return arguments_of(inputs, [&](const HostInput& /*input*/) { return buffers[next++]; });
}

void add_arrays(Pipeline& pipeline, std::span<const HostInput> inputs, const ElementsOfPiece& read,
                std::span<std::byte> output, DType type, const ElementsOfPiece& written) {
    for (const HostInput& input : inputs) {
        if (!input.length) continue;
        pipeline.add_input<std::byte>([&](std::size_t piece) { return read(piece).of(input).size(); },
                                      [&](std::size_t piece, std::size_t at, std::span<std::byte> part) {
                                          gather(one_row(read(piece).of(input)), at, part);
                                      });
    }
    const auto bytes = [&written, output, type](std::size_t piece) {
        return written(piece).of(output.data(), type);
    };
    pipeline.add_output<std::byte>([=](std::size_t piece) { return bytes(piece).size(); },
                                   [=](std::size_t piece, std::size_t at, std::span<const std::byte> part) {
                                       scatter(part, one_row(bytes(piece)), at);
                                   },
                                   output);
}

}  // namespace clarion::detail
