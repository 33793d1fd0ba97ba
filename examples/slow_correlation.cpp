// Correlates every pair of many series. Following the advice of `clarion profile --lines` turns slow() into
// quick(), which runs if the program is given any argument.

#include <clarion/clarion.hpp>

#include <numeric>

namespace {

constexpr int count = 512;
constexpr int length = 512;

const char* const source = R"(
kernel void by_series(global const float* series, global float* out, int count, int length) {
    const int a = get_global_id(0);
    for (int b = 0; b < count; ++b) {
        float sum = 0;
        for (int t = 0; t < length; ++t)
            sum += series[a * length + t] * series[b * length + t];
        out[b * count + a] = sum / length;
    }
}

kernel void by_pair(global const float* samples, global float* out, int count, int length) {
    const int a = 8 * get_global_id(0), b = get_global_id(1);
    float8 sum = 0;
    for (int t = 0; t < length; ++t)
        sum += *(global const float8*)(samples + t * count + a) * samples[t * count + b];
    *(global float8*)(out + b * count + a) = sum / length;
})";

std::vector<float> slow(const clarion::Context& context, const std::vector<float>& series) {
    const auto by_series = context.build(source).kernel("by_series");
    const auto input = context.upload(series);
    const auto out = context.allocate<float>(std::size_t{count} * count);
    by_series(clarion::Range{count}.in_groups_of(256), input, out, count, length);
    return out.download();
}

std::vector<float> quick(const clarion::Context& context, const std::vector<float>& series) {
    std::vector<float> samples(series.size());
    for (std::size_t i = 0; i < series.size(); ++i) samples[i % length * count + i / length] = series[i];
    const auto by_pair = context.build(source).kernel("by_pair");
    const auto input = context.upload(samples);
    const auto out = context.allocate<float>(std::size_t{count} * count);
    by_pair(clarion::Range{count / 8, count}.in_groups_of(32, 4), input, out, count, length);
    return out.download();
}

}  // namespace

int main(int argc, char** /*argv*/) {
    // With a mean of 0 and a variance of 1, a correlation is the mean of the products.
    std::vector<float> series(std::size_t{count} * length);
    for (std::size_t i = 0; i < series.size(); ++i) series[i] = (i * i / 1001) % 2 == 0 ? 1.0F : -1.0F;

    std::vector<float> correlations = (argc > 1 ? quick : slow)(clarion::Context{}, series);

    std::vector<float> of_first;
    for (auto other = series.begin(); other != series.end(); other += length)
        of_first.push_back(std::inner_product(other, other + length, series.begin(), 0.0F) / length);
    correlations.resize(count);
    clarion::validate(correlations, of_first);
}
