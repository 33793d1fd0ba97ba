#include <clarion/clarion.hpp>

#include <numeric>

int main() {
    std::vector<float> values(1'000'000);
    std::iota(values.begin(), values.end(), 0.0F);
    const auto squares = clarion::map(clarion::Context{}, "x * x", values);
    for (float& value : values) value *= value;
    clarion::validate(squares, values);
}
