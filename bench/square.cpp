// Squares 2^28 floats through map_into() on the default device, beside a copy of the same buffer.

#include <random>

#include "harness.hpp"

using namespace clarion;

int main(int argc, char** argv) {
    return bench::run(argc, argv, [](const auto& /*arguments*/) {
        const Context context;
        std::vector<float> values(std::size_t{1} << 28U);
        std::minstd_rand random(1);
        std::ranges::generate(values, [&] { return static_cast<float>(random()) * 1e-6F; });
        const auto x = context.upload(values);
        const auto y = context.allocate<float>(x.size());
        const auto square = [&] { return map_into(context, y, "x * x", x); };

        square();
        for (float& value : values) value *= value;
        validate(y.download(), values);

        const double square_ms = bench::device_ms(square);
        const double copy_ms = bench::device_ms([&] { return x.copy_to(y); });
        fmt::print("{}: square {:.4f} ms, copy {:.4f} ms, ratio {:.3f}\n", context.device().name, square_ms,
                   copy_ms, square_ms / copy_ms);
    });
}
