// Rotates each frame of a film through a sampler. One frame is uploaded while a second is rotated and a third
// downloaded.

#include <clarion/clarion.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace {

constexpr std::size_t side = 256;
constexpr std::size_t frames = 8;
constexpr std::size_t frame_size = side * side * 4;

constexpr const char* source = R"(
kernel void turn(read_only image2d_t from, sampler_t sampler, float angle, write_only image2d_t to) {
    const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    const float2 centre = convert_float2(get_image_dim(to)) / 2;
    const float2 p = convert_float2(pixel) + 0.5f - centre;
    const float2 turned = cos(angle) * p + sin(angle) * (float2)(-p.y, p.x);
    write_imagef(to, pixel, read_imagef(from, sampler, centre + turned));
})";

float angle_of(std::size_t frame) {
    return 0.1F * static_cast<float>(frame);
}

/// Red rises with x and green with y, so the colour of a pixel says where it came from.
void paint(std::span<std::uint8_t> pixels, std::size_t frame, float angle) {
    const float cosine = std::cos(angle);
    const float sine = std::sin(angle);
    const float centre = (side - 1) / 2.0F;
    const auto shade = [&](float p) {
        return static_cast<std::uint8_t>(std::clamp(centre + p, 0.0F, 2 * centre));
    };
    for (std::size_t row = 0; row < side; ++row) {
        for (std::size_t column = 0; column < side; ++column) {
            const float x = static_cast<float>(column) - centre;
            const float y = static_cast<float>(row) - centre;
            std::uint8_t* pixel = &pixels[4 * (row * side + column)];
            pixel[0] = shade(cosine * x - sine * y);
            pixel[1] = shade(cosine * y + sine * x);
            pixel[2] = static_cast<std::uint8_t>(20 * frame);
            pixel[3] = 255;
        }
    }
}

}  // namespace

int main() {
    const clarion::Context context;
    const clarion::Context uploads = context.new_queue();
    const clarion::Context downloads = context.new_queue();
    const clarion::Kernel turn = context.build(source).kernel("turn");
    const clarion::Sampler bilinear{.filter = clarion::Sampler::Filter::linear};

    const auto format = clarion::PixelFormat::normalised(clarion::dtype_of<cl_uchar4>);
    const auto texture = [&] { return context.texture({side, side}, format); };
    const std::array inputs{texture(), texture()};
    const std::array outputs{texture(), texture()};

    const auto film = context.pinned<std::uint8_t>(frames * frame_size);
    const auto frame = [&](std::size_t n) { return film.slice(n * frame_size, frame_size); };
    for (std::size_t n = 0; n < frames; ++n) paint(frame(n).host(), n, 0);

    // The host never waits here. A command waits only for earlier ones that use its memory.
    for (std::size_t n = 0; n < frames; ++n) {
        uploads.copy(frame(n), inputs[n % 2]);
        turn(clarion::Range{side, side}, inputs[n % 2], bilinear, angle_of(n), outputs[n % 2]);
        downloads.copy(outputs[n % 2], frame(n));
    }

    std::vector<std::uint8_t> expected(frame_size);
    for (std::size_t n = 0; n < frames; ++n) {
        paint(expected, n, angle_of(n));
        clarion::validate(frame(n).host(), expected, {.absolute = 1});  // host() waits for this frame alone.
    }
    std::cout << "rotated " << frames << " frames\n";
}
