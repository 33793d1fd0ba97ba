#include <gdal.h>

#include <array>
#include <cmath>
#include <memory>
#include <random>

#include "cli/command_test.hpp"

namespace clarion::test {
namespace {

using testing::ElementsAre;
using Dataset = std::unique_ptr<void, decltype(&GDALClose)>;

using Planes = std::vector<double>;  // Band after band.

constexpr int side = 20;

Planes planes_of(const std::string& path) {
    const Dataset file(GDALOpen(path.c_str(), GA_ReadOnly), GDALClose);
    if (!file) return {};
    const int width = GDALGetRasterXSize(file.get());
    const int height = GDALGetRasterYSize(file.get());
    const int bands = GDALGetRasterCount(file.get());
    Planes planes(std::size_t{1} * width * height * bands);
    EXPECT_EQ(GDALDatasetRasterIO(file.get(), GF_Read, 0, 0, width, height, planes.data(), width, height,
                                  GDT_Float64, bands, nullptr, 0, 0, 0),
              CE_None);
    return planes;
}

Planes random_planes(int bands, int least, int most) {
    std::mt19937 random(bands);
    Planes planes(std::size_t{1} * side * side * bands);
    for (double& sample : planes) sample = std::uniform_int_distribution(least, most)(random);
    return planes;
}

/// The mean of 3 x 3 in square planes, with zeros outside.
Planes means_of(const Planes& planes, int size = side) {
    Planes means(planes.size());
    for (int i = 0; i < std::ssize(planes); ++i) {
        for (int y = -1; y <= 1; ++y) {
            for (int x = -1; x <= 1; ++x) {
                const int row = i / size % size + y;
                const int column = i % size + x;
                if (std::min(row, column) >= 0 && std::max(row, column) < size)
                    means[i] += planes[i + y * size + x] / 9;
            }
        }
    }
    return means;
}

/// A ninth is never a half, so this is as good as exact for integers.
auto rounds(const Planes& expected) {
    return testing::Pointwise(testing::DoubleNear(0.499), expected);
}

class BlurTiff : public testing::Test {
protected:
    static void SetUpTestSuite() { GDALAllRegister(); }

    /// Every band is 200, but the last is 0.
    Dataset create(int bands, std::vector<const char*> options = {}) {
        options.push_back(nullptr);
        Dataset file(
            GDALCreate(GDALGetDriverByName("GTiff"), input.c_str(), 8, 8, bands, GDT_Byte, options.data()),
            GDALClose);
        for (int band = 1; band <= bands; ++band) {
            EXPECT_EQ(GDALFillRaster(GDALGetRasterBand(file.get(), band), band < bands ? 200 : 0, 0),
                      CE_None);
        }
        return file;
    }

    Outcome blur(const std::string& to) { return run_clarion({"blur", input, "-o", to, "--radius", "1"}); }

    Planes blur_with_zero_border() {
        const Outcome outcome =
            run_clarion({"blur", input, "-o", output, "--radius", "1", "--border", "zero", "--validate"});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return planes_of(output);
    }

    [[nodiscard]] Dataset result() const { return {GDALOpen(output.c_str(), GA_ReadOnly), GDALClose}; }

    [[nodiscard]] std::vector<int> first_pixel() const {
        const Dataset file = result();
        const int bands = GDALGetRasterCount(file.get());
        std::vector<int> pixel(bands);
        EXPECT_EQ(GDALDatasetRasterIO(file.get(), GF_Read, 0, 0, 1, 1, pixel.data(), 1, 1, GDT_Int32, bands,
                                      nullptr, 0, 0, 0),
                  CE_None);
        return pixel;
    }

    [[nodiscard]] bool is_alpha(int band) const {
        return GDALGetRasterColorInterpretation(GDALGetRasterBand(result().get(), band)) == GCI_AlphaBand;
    }

    /// `samples` are those of `side` x `side` pixels.
    void create_from(GDALDataType type, std::vector<double> samples, std::vector<const char*> options) {
        const int bands = static_cast<int>(samples.size()) / side / side;
        options.push_back(nullptr);
        const Dataset file(
            GDALCreate(GDALGetDriverByName("GTiff"), input.c_str(), side, side, bands, type, options.data()),
            GDALClose);
        EXPECT_EQ(GDALDatasetRasterIO(file.get(), GF_Write, 0, 0, side, side, samples.data(), side, side,
                                      GDT_Float64, bands, nullptr, 0, 0, 0),
                  CE_None);
    }

    [[nodiscard]] GDALDataType result_type() const {
        return GDALGetRasterDataType(GDALGetRasterBand(result().get(), 1));
    }

    TempDir folder;
    std::string input = folder / "in.tif";
    std::string output = folder / "out.tif";
};

TEST_F(BlurTiff, AnExtraBandIsAlphaOnlyIfTheFileSaysSo) {
    create(4, {"PHOTOMETRIC=RGB", "ALPHA=NO"});
    EXPECT_EQ(blur(output).err, "");
    EXPECT_THAT(first_pixel(), ElementsAre(200, 200, 200, 0));
    EXPECT_FALSE(is_alpha(4));
    for (const char* name : {"out.png", "out.jpg"}) {
        expect_refusal({"blur", input, "--radius", "1"}, name, 1, mentions("band 4", "not alpha", ".tif"));
    }

    create(2);
    EXPECT_EQ(blur(output).err, "");
    EXPECT_THAT(first_pixel(), ElementsAre(200, 0));
    EXPECT_FALSE(is_alpha(2));

    create(4, {"PHOTOMETRIC=RGB", "ALPHA=YES"});
    EXPECT_EQ(blur(output).err, "");
    EXPECT_THAT(first_pixel(), ElementsAre(0, 0, 0, 0));
    EXPECT_TRUE(is_alpha(4));
}

TEST_F(BlurTiff, SignedSamplesStaySignedAndExact) {
    const Planes heights = random_planes(1, -32'768, 32'767);
    create_from(GDT_Int16, heights, {});
    EXPECT_THAT(blur_with_zero_border(), rounds(means_of(heights)));
    EXPECT_EQ(result_type(), GDT_Int16);
    expect_refusal({"blur", input, "--radius", "1"}, "out.png", 1, mentions("signed 16-bit", ".tif"));

    create_from(GDT_Int16, random_planes(2, -9, 9), {"ALPHA=YES"});
    expect_refusal({"blur", input, "--radius", "1"}, "out.tif", 1, mentions("signed", "--alpha independent"));
}

TEST_F(BlurTiff, ManyBandsInAnyLayout) {
    const Planes bands = random_planes(7, 0, 65'535);
    for (const auto& layout : std::vector<std::vector<const char*>>{
             {"INTERLEAVE=PIXEL"},
             {"INTERLEAVE=BAND", "BLOCKYSIZE=8", "ENDIANNESS=BIG", "COMPRESS=LZW"},
             {"INTERLEAVE=BAND", "TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16"}}) {
        SCOPED_TRACE(layout.back());
        create_from(GDT_UInt16, bands, layout);
        EXPECT_THAT(blur_with_zero_border(), rounds(means_of(bands)));
        EXPECT_EQ(result_type(), GDT_UInt16);
        for (int band = 1; band <= 7; ++band) EXPECT_FALSE(is_alpha(band));
    }
    std::filesystem::resize_file(input, std::filesystem::file_size(input) - 100);
    expect_refusal({"blur", input, "--radius", "1"}, "out.tif", 1, mentions("damaged"));
}

TEST_F(BlurTiff, AlphaAmongManyBandsWeightsTheOthers) {
    constexpr std::size_t plane = std::size_t{side} * side;
    const Planes bands = random_planes(6, 1, 255);
    create_from(GDT_Byte, bands, {"PHOTOMETRIC=RGB", "ALPHA=YES"});
    Planes weighted = bands;
    for (std::size_t i = 0; i < bands.size(); ++i)
        weighted[i] *= i / plane == 3 ? 1 : bands[3 * plane + i % plane];
    Planes expected = means_of(weighted);
    for (std::size_t i = 0; i < bands.size(); ++i)
        expected[i] /= i / plane == 3 ? 1 : expected[3 * plane + i % plane];
    EXPECT_THAT(blur_with_zero_border(), testing::Pointwise(testing::DoubleNear(0.500001), expected));
    EXPECT_TRUE(is_alpha(4));
    EXPECT_FALSE(is_alpha(6));
}

TEST_F(BlurTiff, PhotoshopsGreyPlanesAreReadInOrder) {
    input = data_file("images/tiff/minisblack-2c-8b-alpha.tiff");
    if (!std::filesystem::exists(input)) GTEST_SKIP() << input << " is absent";
    const Planes stored = means_of(planes_of(input), 64);
    EXPECT_THAT(blur_with_zero_border(), rounds(stored));
}

TEST_F(BlurTiff, AnAbsurdSizeIsRefusedFromTheHeader) {
    const auto refusal = [&](std::vector<const char*> options, const std::string& reason) {
        options.insert(options.end(), {"SPARSE_OK=YES", "COMPRESS=DEFLATE", nullptr});
        GDALClose(GDALCreate(GDALGetDriverByName("GTiff"), input.c_str(), 100'000, 100'000, 3, GDT_Byte,
                             options.data()));
        expect_refusal({"blur", input, "--radius", "1"}, "out.tif", 1, mentions("100000 x 100000", reason));
    };
    refusal({"BLOCKYSIZE=1000"}, "bytes can hold");
    refusal({"BLOCKYSIZE=20000", "INTERLEAVE=BAND"}, "a strip");
}

TEST_F(BlurTiff, OverviewsAreNotPages) {
    int factor = 2;
    ASSERT_EQ(GDALBuildOverviews(create(3).get(), "NEAREST", 1, &factor, 0, nullptr, nullptr, nullptr),
              CE_None);
    EXPECT_EQ(blur(output).err, "");
    EXPECT_THAT(first_pixel(), ElementsAre(200, 200, 0));
    EXPECT_EQ(GDALGetRasterXSize(result().get()), 8);
}

}  // namespace
}  // namespace clarion::test
