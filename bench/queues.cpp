// Whether transfers overlap: frames go from pinned memory through a kernel and back, in one queue and in
// three.
//
//     bench_queues [SIDE]

#include <functional>
#include <numeric>

#include "harness.hpp"

using namespace clarion;

namespace {

constexpr std::size_t frames = 16;
constexpr int rounds = 7;

constexpr const char* source = R"(
kernel void invert_buffer(global const uchar4* from, global uchar4* to) {
    const size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    to[i] = ~from[i];
}
kernel void invert_image(read_only image2d_t from, write_only image2d_t to) {
    const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(to, pixel, 255 - read_imageui(from, pixel));
})";

/// `memory(n)` gives frame n's input and output on the device.
template <class Memory>
void compare(std::string_view title, const Context& context, const Kernel& kernel, std::size_t side,
             const Memory& memory) {
    const std::size_t size = side * side * 4;
    const auto film = context.pinned<std::byte>(frames * size);
    const auto result = context.pinned<std::byte>(frames * size);
    const std::span words = film.as<cl_uint>().host();
    std::iota(words.begin(), words.end(), 0);
    std::vector<cl_uint> expected(words.size());
    std::ranges::transform(words, expected.begin(), std::bit_not());

    const auto time = [&](const Context& uploads, const Context& downloads) {
        std::ranges::fill(result.host(), std::byte{});
        std::vector<double> times(rounds);
        for (double& ms : times) {
            ms = bench::time_once_ms([&] {
                for (std::size_t n = 0; n < frames; ++n) {
                    const auto [input, output] = memory(n);
                    uploads.copy(film.slice(n * size, size), input);
                    kernel(Range{side, side}, input, output);
                    downloads.copy(output, result.slice(n * size, size));
                }
                downloads.finish();
            });
        }
        validate(result.as<cl_uint>().host(), expected);
        return bench::median(times);
    };
    const double serial = time(context, context);
    const double overlapped = time(context.new_queue(), context.new_queue());
    fmt::print("{}, {} frames of {} MiB, {}: one queue {:.2f} ms, three {:.2f} ms, {:.2f} times as fast\n",
               context.device().name, frames, size >> 20U, title, serial, overlapped, serial / overlapped);
}

void compare_queues(const std::vector<std::string>& arguments) {
    const std::size_t side = arguments.empty() ? 2048 : std::stoul(arguments[0]);
    const std::size_t size = side * side * 4;
    const Context context;
    const Program program = context.build(source);

    const auto buffer = [&] { return context.allocate<std::byte>(size); };
    const std::array buffers{std::pair(buffer(), buffer()), std::pair(buffer(), buffer())};
    compare("two pairs of buffers", context, program.kernel("invert_buffer"), side,
            [&](std::size_t n) { return buffers[n % 2]; });

    const auto all = context.allocate<std::byte>(2 * frames * size);
    compare("slices of one buffer", context, program.kernel("invert_buffer"), side, [&](std::size_t n) {
        return std::pair(all.slice(n * size, size), all.slice((frames + n) * size, size));
    });

    const auto texture = [&] { return context.texture({side, side}, PixelFormat::of(dtype_of<cl_uchar4>)); };
    const std::array textures{std::pair(texture(), texture()), std::pair(texture(), texture())};
    compare("two pairs of textures", context, program.kernel("invert_image"), side,
            [&](std::size_t n) { return textures[n % 2]; });
}

}  // namespace

int main(int argc, char** argv) {
    return bench::run(argc, argv, compare_queues);
}
