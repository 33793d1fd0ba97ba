#include <gdal.h>

#include <array>
#include <memory>

#include "cli/command_test.hpp"

namespace clarion::test {
namespace {

using testing::ElementsAre;
using Dataset = std::unique_ptr<void, decltype(&GDALClose)>;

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

TEST_F(BlurTiff, FromAPipeItSaysWhatItAssumes) {
    create(4, {"PHOTOMETRIC=RGB", "ALPHA=NO"});
    const Outcome outcome =
        run_script(R"(cat "$1" | "$0" blur /dev/stdin -o "$2" --radius 1)", {input, output});
    EXPECT_THAT(outcome.err, mentions("last band", "--alpha independent"));
}

TEST_F(BlurTiff, GeoreferencingIsNeverLostSilently) {
    std::array<double, 6> transform{1000, 10, 0, 2000, 0, -10};
    ASSERT_EQ(GDALSetGeoTransform(create(3).get(), transform.data()), CE_None);
    const Outcome copied = blur(output);
    EXPECT_EQ(copied.status, 0);
    EXPECT_THAT(copied.err, mentions("warning", "georeferencing"));

    const std::string before = read_text(input);
    const Outcome in_place = blur(input);
    EXPECT_EQ(in_place.status, 1);
    EXPECT_THAT(in_place.err, mentions("georeferencing", "another file"));
    EXPECT_TRUE(read_text(input) == before);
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
