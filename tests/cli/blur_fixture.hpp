#pragma once

#include <vips/vips8>

#include <clarion/blur.hpp>

#include <random>

#include "cli/command_test.hpp"

namespace clarion::test {

namespace fs = std::filesystem;
using vips::VImage;

inline VImage load(const fs::path& path) {
    return VImage::new_from_source(vips::VSource::new_from_file(path.c_str()), "");
}

template <class T = std::uint8_t>
Image<T> pixels_of(const VImage& image) {
    Image<T> pixels{{static_cast<std::size_t>(image.width()), static_cast<std::size_t>(image.height()),
                     static_cast<std::size_t>(image.bands())}};
    if (vips_format_sizeof(image.format()) != sizeof(T))
        throw std::logic_error("the image has another depth");
    std::copy_n(static_cast<const T*>(image.copy_memory().data()), pixels.samples.size(),
                pixels.samples.begin());
    return pixels;
}

inline std::string profile_of(const VImage& image) {
    if (image.get_typeof(VIPS_META_ICC_NAME) == 0) return "";
    std::size_t size = 0;
    const void* bytes = image.get_blob(VIPS_META_ICC_NAME, &size);
    return {static_cast<const char*>(bytes), size};
}

inline void expect_same_metadata(const fs::path& output, const fs::path& input) {
    EXPECT_EQ(profile_of(load(output)), profile_of(load(input)));
    EXPECT_EQ(vips_image_get_orientation(load(output).get_image()),
              vips_image_get_orientation(load(input).get_image()));
}

template <class T>
void expect_pixels(const fs::path& file, const Image<T>& expected) {
    const Image<T> actual = pixels_of<T>(load(file));
    EXPECT_EQ(actual.shape, expected.shape);
    EXPECT_TRUE(actual.samples == expected.samples) << file;
}

/// Holds a file to the plain filter of `input`, at that image's depth.
inline void expect_blur_of(const VImage& input, const fs::path& file, const BlurOptions& options) {
    const VImage output = load(file);
    ASSERT_EQ(output.format(), input.format()) << file;
    const auto compare_as = [&]<class T>(T /*sample*/) {
        ASSERT_EQ(output.height(), input.height());
        const Comparison comparison = compare_blur(pixels_of<T>(input), pixels_of<T>(output), options);
        EXPECT_TRUE(comparison.passed()) << file << ": " << comparison.summary;
    };
    if (input.format() == VIPS_FORMAT_UCHAR)
        compare_as(std::uint8_t{});
    else if (input.format() == VIPS_FORMAT_USHORT)
        compare_as(std::uint16_t{});
    else
        compare_as(float{});
}

inline VImage labelled(const VImage& image, VipsInterpretation colours) {
    return image.copy(VImage::option()->set("interpretation", colours));
}

inline VImage noise(int width, int height, int channels) {
    std::vector<std::uint8_t> samples(static_cast<std::size_t>(width) * height * channels);
    std::ranges::generate(samples, std::mt19937(1));
    return labelled(VImage(vips_image_new_from_memory_copy(samples.data(), samples.size(), width, height,
                                                           channels, VIPS_FORMAT_UCHAR)),
                    channels < 3 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB);
}

class BlurCommand : public testing::Test {
protected:
    static void SetUpTestSuite() {
        ASSERT_EQ(VIPS_INIT("test"), 0);
        vips_cache_set_max(0);
    }

    /// The name may end in the saver's [options].
    fs::path save(const VImage& image, const std::string& name) {
        image.write_to_file((folder / name).c_str());
        return folder / name.substr(0, name.find('['));
    }

    fs::path blur(const fs::path& input, const std::string& output,
                  const Words& options = {"--radius", "2"}) {
        const Outcome outcome = run_clarion(Words{"blur", input, "-o", folder / output} + options);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(outcome.out, "");
        return folder / output;
    }

    /// Into `results`.
    [[nodiscard]] Outcome blur_all(const Words& inputs, const Words& options = {"--radius", "2"}) const {
        return run_clarion(Words{"blur"} + inputs + Words{"-o", results / ""} + options);
    }

    static Image<std::uint8_t> blurred(const fs::path& input, Alpha alpha = Alpha::independent) {
        return reference::blur(pixels_of(load(input)), {.radius = 2, .alpha = alpha});
    }

    static void expect_failure(const fs::path& input, const std::string& output,
                               const testing::Matcher<std::string>& message) {
        expect_refusal({"blur", input, "--radius", "1"}, output, 1, message);
    }

    TempDir folder;
    fs::path results = folder / "new" / "results";
};

}  // namespace clarion::test
