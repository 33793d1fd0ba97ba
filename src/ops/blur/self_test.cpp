#include "ops/blur/self_test.hpp"

#include <random>

namespace clarion::detail {

namespace {

template <class T>
Image<T> noise_like(const BlurJob& real, const ImageShape& shape) {
    std::mt19937 random(1);
    Image<T> image{shape};
    for (T& sample : image.samples) {
        sample = std::is_integral_v<T> ? static_cast<T>(random())
                                       : static_cast<T>(static_cast<double>(random()) / 1e9);
        if (real.nodata && random() % 8 == 0) sample = static_cast<T>(*real.nodata);
        if (real.masked) image.mask.push_back(random() % 8 == 0 ? 1 : 0);
    }
    return image;
}

template <class T>
void try_tiny_blur(const BlurCall& real, const TinyBlur& tiny,
                   const std::function<bool(const BlurCall&)>& launch) {
    const ImageShape shape{std::size_t{1} * tiny.width, std::size_t{1} * tiny.height,
                           std::size_t{1} * real.job.channels};
    const BlurOptions options{.alpha = real.job.weighted ? Alpha::weighted : Alpha::independent,
                              .rounding = tiny.border == Border::wrap ? Rounding::down : Rounding::nearest,
                              .border = tiny.border,
                              .radius_x = tiny.radius_x,
                              .radius_y = tiny.radius_y,
                              .nodata = real.job.nodata};
    const Context& context = real.context;
    const Image<T> image = noise_like<T>(real.job, shape);
    Image<T> result{shape};
    const AnyDeviceImage input{shape, context.upload(image.samples), 0, 0, context.upload(image.mask)};
    const AnyDeviceImage output{shape, context.upload(result.samples)};
    if (!launch({context, make_job(real.job.type, shape, shape.height, {}, options, real.job.masked), input,
                 output}))
        return;
    output.samples.as<T>().read(result.samples);
    Comparison comparison = compare_blur(image, result, options);
    if (!comparison.passed()) throw ValidationError(std::move(comparison));
}

}  // namespace

void try_tiny_blurs(const BlurCall& real, std::span<const TinyBlur> jobs,
                    const std::function<bool(const BlurCall&)>& launch) {
    for (const TinyBlur& tiny : jobs)
        dispatch<BlurSamples>(real.job.type,
                              [&]<class T>(T /*zero*/) { try_tiny_blur<T>(real, tiny, launch); });
}

std::vector<TinyBlur> assorted_tiny_blurs(const BlurJob& real) {
    return {with_window_of(real, 37, 11, real.border),
            {37, 11, 1, 1, Border::mirror},
            {37, 19, 5, 7, Border::shrink},
            {21, 9, 2, 3, Border::zero},
            {21, 9, 3, 2, Border::wrap},
            {3, 2, 7, 4, Border::reflect},
            {3, 2, 4, 7, Border::replicate},
            {41, 37, 33, 35, Border::mirror}};
}

std::vector<TinyBlur> tiny_blurs_with_window(const BlurJob& real, int long_width, int unit, bool brief) {
    const auto sized = [&](int width, int height, Border border) {
        return with_window_of(real, unit == 1 ? width | 1 : round_up(width, unit), height, border);
    };
    // The reference would take long over a large window's image, and another border adds little.
    const bool large = brief || real.area() > 100'000;
    const int height = real.y.radius + 10;
    std::vector jobs{sized(large ? real.x.radius + 20 : long_width,
                           large ? height : height + real.y.radius + 10, real.border)};
    if (large || real.border == Border::shrink) return jobs;
    for (const Border border : {Border::mirror, Border::replicate, Border::wrap, Border::zero})
        if (border != real.border) jobs.push_back(sized(real.x.radius + 20, height, border));
    return jobs;
}

}  // namespace clarion::detail
