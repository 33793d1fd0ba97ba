// Clarion filters and deflates a PNG's rows itself. libpng and zlib are the judges.

#include <zlib.h>

#include "cli/blur_fixture.hpp"
#include "io/image/vips/deflate_runs.hpp"

namespace clarion::test {
namespace {

std::vector<std::uint8_t> inflated(std::string blocks, std::size_t most) {
    blocks.append("\x03\x00", 2);  // A final block.
    std::vector<std::uint8_t> bytes(most);
    z_stream stream{};
    stream.next_in = reinterpret_cast<Bytef*>(blocks.data());
    stream.avail_in = static_cast<uInt>(blocks.size());
    stream.next_out = bytes.data();
    stream.avail_out = static_cast<uInt>(most);
    inflateInit2(&stream, -MAX_WBITS);
    EXPECT_EQ(inflate(&stream, Z_FINISH), Z_STREAM_END);
    bytes.resize(stream.total_out);
    inflateEnd(&stream);
    return bytes;
}

TEST(DeflateRuns, AreInflatedByZlibWhateverTheRunsAndTheOdds) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 60; ++trial) {
        const std::size_t size = trial < 20 ? trial : random() % (trial < 50 ? 20'000 : 400'000);
        const std::size_t longest_run = trial % 2 == 0 ? 1 : 1 + random() % 600;
        std::vector<std::uint8_t> bytes;
        while (bytes.size() < size) {
            // With odds that halve from each byte to the next, Huffman's codes grow too long.
            const auto byte =
                static_cast<std::uint8_t>(trial % 3 == 0 ? random() : std::countr_zero(random()));
            bytes.insert(bytes.end(), 1 + random() % longest_run, byte);
        }
        ASSERT_TRUE(inflated(io::deflate_runs(bytes), bytes.size() + 1) == bytes) << trial;
    }
}

TEST_F(BlurCommand, WritesPngsWhoseBandsEachWantAnotherFilterOrMethod) {
    constexpr int width = 1500;
    constexpr int band = 240;  // Of 16-bit RGB, a piece that is deflated by itself.
    const VImage wide_noise =
        (noise(width, band, 3) * 255 + noise(width, band, 3).flipver()).cast(VIPS_FORMAT_USHORT);
    const VImage row = wide_noise.crop(0, 0, width, 1).replicate(1, band);
    const VImage column = wide_noise.crop(0, 0, 1, band).replicate(width, 1);
    const VImage tiles = wide_noise.crop(0, 0, 20, band).replicate(width / 20, 1);
    const VImage plaid = ((row + column) / 2).cast(VIPS_FORMAT_USHORT);
    const VImage image = labelled(
        VImage::arrayjoin({wide_noise, row, column, tiles, plaid}, VImage::option()->set("across", 1)),
        VIPS_INTERPRETATION_RGB16);
    const fs::path output = blur(save(image, "in.tif"), "out.png", {"--radius", "0"});
    expect_pixels(output, pixels_of<std::uint16_t>(image));
    EXPECT_LT(fs::file_size(output), 2 * width * band * 6) << "only the noise takes room";
}

TEST_F(BlurCommand, FindsThePngsRepeatsAroundAPicture) {
    constexpr int width = 800;
    const VImage tiles = noise(20, 380, 3).replicate(width / 20, 1);
    const VImage page =
        tiles.join(noise(width, 40, 3), VIPS_DIRECTION_VERTICAL).join(tiles, VIPS_DIRECTION_VERTICAL);
    const fs::path output = blur(save(page, "in.tif"), "out.png", {"--radius", "0"});
    expect_pixels(output, pixels_of<std::uint8_t>(page));
    EXPECT_LT(fs::file_size(output), width * 800 * 3 / 5);
}

}  // namespace
}  // namespace clarion::test
