#include <clarion/clarion.hpp>

int main() {
    const clarion::Context context;
    const std::vector<float> values{0.5F, 1, 2.5F, 4};
    const auto flags = context.upload(std::vector<std::uint8_t>{1, 0, 1, 1});

    const auto sums = clarion::scan(context, values);  // host in, host out: 0.5, 1.5, 4, 8
    const auto places = clarion::scan<int>(context, flags, {.exclusive = true});  // a Buffer: 0, 1, 1, 2

    const auto [counts, edges] = clarion::histogram(context, values, 2, {0, 4});  // 2, 2 and 0, 2, 4
    const auto on_device = context.allocate<std::int64_t>(2);
    clarion::histogram_into(context, on_device, context.upload(values), edges);  // the counts stay there

    clarion::validate(sums, std::vector{0.5, 1.5, 4.0, 8.0});
    clarion::validate(places.download(), std::vector{0, 1, 1, 2});
    clarion::validate(counts, std::vector{2, 2});
    clarion::validate(edges, std::vector{0, 2, 4});
    clarion::validate(on_device.download(), counts);
}
