#include <clarion/clarion.hpp>

#include <algorithm>
#include <iostream>

int main() {
    const clarion::Context context;
    const clarion::Kernel twice = context
                                      .build(
                                          "kernel void twice(global const float* x, global float* y) {"
                                          "  y[get_global_id(0)] = 2 * x[get_global_id(0)];"
                                          "}")
                                      .kernel("twice");
    constexpr std::size_t length = 1 << 21;
    std::vector<double> values(5 * length);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(i);

    // The host holds doubles, and the device gets floats.
    clarion::Pipeline pipeline(context, values.size() / length);
    const auto same_length = [](std::size_t /*piece*/) { return length; };
    pipeline.add_input<float>(same_length, [&](std::size_t piece, std::size_t first, std::span<float> part) {
        for (float& value : part) value = static_cast<float>(values[piece * length + first++]);
    });
    pipeline.add_output<float>(same_length, [&](std::size_t piece, std::size_t first, auto part) {
        std::ranges::copy(part, &values[piece * length + first]);
    });
    pipeline.run([&](std::size_t /*piece*/, clarion::Pipeline::Buffers buffers) {
        twice.submit(clarion::Range{length}, buffers[0].as<float>(), buffers[1].as<float>());
    });

    std::vector<double> expected(values.size());
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = 2 * static_cast<double>(i);
    clarion::validate(values, expected);
    std::cout << values.size() << " values went through " << context.device().label() << '\n';
}
