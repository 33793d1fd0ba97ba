#include "cli/blur_fixture.hpp"

namespace clarion::test {
namespace {

using namespace std::string_literals;

VImage deep_noise(int channels) {
    const VImage bytes = noise(12, 9, channels);
    return labelled((bytes * 256 + bytes.fliphor()).cast(VIPS_FORMAT_USHORT),
                    channels < 3 ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16);
}

VImage float_noise() {
    return labelled(noise(12, 9, 3) / 7, VIPS_INTERPRETATION_scRGB);
}

TEST_F(BlurCommand, WritesEachFormat) {
    const fs::path colour = save(noise(40, 30, 3), "colour.png");
    for (const char* name : {"out.TIFF", "out.webp", "out.ppm", "out.pnm"})
        expect_pixels(blur(colour, name), blurred(colour));
    const fs::path grey = save(noise(40, 30, 1), "grey.pgm");
    expect_pixels(blur(grey, "out.pgm"), blurred(grey));
    EXPECT_LT((load(blur(colour, "out.jpg")) - load(folder / "out.ppm")).abs().avg(), 2.5);
}

TEST_F(BlurCommand, KeepsSixteenBits) {
    expect_blur_of(deep_noise(2), blur(save(deep_noise(2), "alpha.tif"), "out.png"),
                   {.radius = 2, .alpha = Alpha::weighted});
    expect_blur_of(deep_noise(3), blur(save(deep_noise(3), "colour.png"), "out.ppm"), {.radius = 2});
    expect_blur_of(deep_noise(3), blur(save(deep_noise(3), "colour.ppm"), "out.png"), {.radius = 2});
    for (const char* name : {"out.jpg", "out.webp", "out.pfm"})
        expect_failure(folder / "colour.png", name,
                       mentions("cannot hold the 16-bit samples", ".png or .tif"));
}

TEST_F(BlurCommand, KeepsFloats) {
    const fs::path tiff = save(float_noise(), "in.tif");
    expect_blur_of(float_noise(), blur(blur(tiff, "out.pfm", {"--radius", "0"}), "out.tif"), {.radius = 2});
    for (const char* name : {"out.png", "out.jpg", "out.ppm", "out.hdr"})
        expect_failure(tiff, name, mentions("cannot hold the 32-bit float samples", "write a .tif"));

    const fs::path radiance = save(float_noise(), "in.hdr");
    expect_blur_of(load(radiance).rad2float(), blur(radiance, "out.tif"), {.radius = 2});
    EXPECT_LT((load(blur(radiance, "out.hdr")).rad2float() / load(folder / "out.tif") - 1).abs().max(), 0.02);
}

TEST_F(BlurCommand, APfmStartsWithItsBottomRow) {
    const fs::path input = folder.write("in.pfm", "Pf\n1 2\n1.0\n\x3f\x80\0\0\x40\0\0\0"s);
    expect_pixels(blur(input, "out.tif", {"--radius", "0"}), Image<float>{{1, 2, 1}, {2, 1}});
    EXPECT_EQ(read_text(blur(input, "out.pfm", {"--radius", "0"})), "Pf\n1 2\n-1.0\n\0\0\x80\x3f\0\0\0\x40"s);
}

TEST_F(BlurCommand, NetpbmKeepsItsLargestValue) {
    const Words row_mean{"--radius", "1", "--border", "wrap"};
    const fs::path dim = folder.write("dim.pgm", "P2\n# one\n# two\n3 1 15 15 0 6");
    EXPECT_EQ(read_text(blur(dim, "out.pgm", row_mean)), "P5\n3 1\n15\n\7\7\7");
    expect_failure(dim, "out.png", mentions("up to 15", ".pgm"));
    const fs::path deep = folder.write("deep.pgm", "P5 3 1 4095\n\x0f\xff\0\0\0\0"s);
    EXPECT_EQ(read_text(blur(deep, "out.pgm", row_mean)), "P5\n3 1\n4095\n\x05\x55\x05\x55\x05\x55");

    for (const std::string& bitmap : {"P1 3 2 100\n011"s, "P4 3 2\n\x80\x60"s}) {
        expect_pixels(blur(folder.write("in.pbm", bitmap), "out.png", {"--radius", "0"}),
                      Image<std::uint8_t>{{3, 2, 1}, {0, 255, 255, 255, 0, 0}});
    }
}

TEST_F(BlurCommand, AveragesLabAsLab) {
    for (const VipsInterpretation space : {VIPS_INTERPRETATION_LABQ, VIPS_INTERPRETATION_LABS}) {
        const fs::path input = save(noise(12, 9, 3).colourspace(space), "lab.tif");
        const VImage output = load(blur(input, "out.tif"));
        EXPECT_EQ(output.format(), load(input).format());
        const Image<float> expected = reference::blur(
            pixels_of<float>(load(input).colourspace(VIPS_INTERPRETATION_LAB)), {.radius = 2});
        EXPECT_TRUE(compare(pixels_of<float>(output.colourspace(VIPS_INTERPRETATION_LAB)).samples,
                            expected.samples, {.absolute = space == VIPS_INTERPRETATION_LABQ ? 0.6 : 0.01})
                        .passed());
        expect_failure(input, "out.png", mentions("Lab colours"));
    }
}

TEST_F(BlurCommand, LevelsOfDetailAreNotPages) {
    if (vips_type_find("VipsOperation", "jp2ksave") == 0) GTEST_SKIP() << "libvips has no JPEG 2000";
    const fs::path input = save(noise(200, 150, 3), "in.jp2");
    expect_pixels(blur(input, "out.png"), blurred(input));
}

TEST_F(BlurCommand, RefusesToSendATiffThroughAPipe) {
    const Outcome outcome = run_script(R"(mkfifo "$2" && exec 3<> "$2" && "$0" blur "$1" -o "$2" --radius 1)",
                                       {save(noise(8, 8, 3), "in.png"), folder / "pipe.tif"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, mentions("pipe.tif", "cannot go to a pipe"));
}

TEST_F(BlurCommand, CarriesMetadataIntoOtherFormats) {
    for (const char* name : {"blur/exif_orientation6.in.png", "blur/icc_kept.in.png"}) {
        for (const char* output : {"out.jpg", "out.tif", "out.webp"}) {
            SCOPED_TRACE(output);
            const fs::path converted = blur(case_file(name), output);
            expect_same_metadata(converted, case_file(name));
            expect_same_metadata(blur(converted, "back.png"), case_file(name));
        }
        expect_failure(case_file(name), "out.ppm", mentions("PPM cannot hold"));
    }
}

TEST_F(BlurCommand, DropsTheUnfilteredThumbnail) {
    const std::string thumbnail = read_text(save(noise(8, 8, 3), "thumbnail.jpg[strip]"));
    const VImage photo = load(save(noise(40, 30, 3), "photo.jpg")).copy();
    vips_image_set_blob_copy(photo.get_image(), "jpeg-thumbnail-data", thumbnail.data(), thumbnail.size());
    const fs::path input = save(photo, "in.jpg");
    ASSERT_NE(read_text(input).find(thumbnail), std::string::npos);
    EXPECT_EQ(read_text(blur(input, "out.jpg")).find(thumbnail), std::string::npos);
}

TEST_F(BlurCommand, AnAnimationIsNeverLostSilently) {
    constexpr std::size_t after_header = 33;
    const std::string two_frames = "\0\0\0\10acTL\0\0\0\2\0\0\0\0\xf3\x8d\x93\x70"s;
    const fs::path input = folder.write(
        "moving.png", read_text(save(noise(9, 7, 3), "still.png")).insert(after_header, two_frames));
    expect_failure(input, "out.png", mentions("3 pages or frames"));
    expect_failure(save(noise(8, 16, 3), "moving.gif[page-height=8]"), "out.tif",
                   mentions("2 pages or frames"));
    expect_failure(folder.write("two.pgm", "P5 1 1 255 aP5 1 1 255 b"), "out.pgm",
                   mentions("several images"));
}

TEST_F(BlurCommand, RefusesOutputsThatWouldLoseData) {
    expect_failure(save(noise(9, 7, 4), "alpha.png"), "out.jpg", mentions("JPEG cannot hold the alpha"));
    expect_failure(save(noise(9, 7, 3), "colour.png"), "out.pgm", mentions("PGM cannot hold the colours"));
    expect_failure(save(noise(16'384, 1, 3), "wide.png"), "out.webp", mentions("16384 x 1"));
    expect_failure(save(noise(9, 7, 5), "five.tif"), "out.png", mentions("band 4", ".tif"));
    expect_failure(save(noise(9, 7, 1).cast(VIPS_FORMAT_INT), "int.tif"), "out.png",
                   mentions("signed 32-bit"));
    expect_failure(save(noise(8, 16, 3), "pages.tif[page-height=8]"), "out.png", mentions("2 pages"));
}

}  // namespace
}  // namespace clarion::test
