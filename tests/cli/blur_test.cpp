#include "cli/blur_fixture.hpp"

namespace clarion::test {
namespace {

void expect_answer(const VImage& actual, const VImage& expected) {
    ASSERT_EQ(actual.format(), expected.format());
    const Image<float> got = pixels_of<float>(actual.cast(VIPS_FORMAT_FLOAT));
    const Image<float> wanted = pixels_of<float>(expected.cast(VIPS_FORMAT_FLOAT));
    ASSERT_EQ(got.shape, wanted.shape);
    const double relative = expected.format() == VIPS_FORMAT_FLOAT ? 1e-6 : 0;
    const Comparison comparison =
        compare(got.samples, wanted.samples, {.relative = relative, .nan_matches_nan = true});
    EXPECT_TRUE(comparison.passed()) << comparison.summary;
}

TEST_F(BlurCommand, GivesTheAnswerOfEachCase) {
    const auto cases = rows_of(read_text(case_file("blur/index.tsv")), '\t');
    ASSERT_GT(cases.size(), 1U);
    for (const Words& row : std::span(cases).subspan(1)) {
        SCOPED_TRACE(row[0]);
        const fs::path input = case_file("blur") / row[1];
        const Words options = split_at(row[2], ' ');
        if (row[3] == "ERROR") {
            expect_refusal(Words{"blur", input} + options, "out.png", 2, mentions(options.back()));
        } else {
            const fs::path output = blur(input, row[3], options);
            expect_answer(load(output), load(case_file("blur") / row[3]));
            expect_same_metadata(output, input);
        }
    }
}

TEST_F(BlurCommand, FiltersEveryPublicImage) {
    if (!fs::exists(data_file("images"))) GTEST_SKIP() << data_file("images") << " is absent";
    Words inputs;
    for (const char* set : {"jpeg", "photos", "pngsuite", "tiff"}) {
        for (const auto& entry : fs::directory_iterator(data_file("images") / set))
            inputs.push_back(entry.path());
    }
    const Outcome outcome = blur_all(inputs, {"--radius", "2", "--format", "tif"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    for (const fs::path input : inputs) {
        // libvips misreads these, which rasters/ holds to GDAL's reading.
        if (input.stem() == "caspian" || input.stem() == "minisblack-2c-8b-alpha" || input.stem() == "strike")
            continue;
        const fs::path output = results / input.filename().replace_extension("tif");
        const VImage image = load(input);
        expect_blur_of(image, output,
                       {.radius = 2, .alpha = image.has_alpha() ? Alpha::weighted : Alpha::independent});
        expect_same_metadata(output, input);
    }
}

TEST_F(BlurCommand, TakesEachBorderAndTwoRadii) {
    const VImage image = noise(9, 7, 3);
    const fs::path input = save(image, "in.png");
    const std::vector<std::pair<std::string, Border>> borders{
        {"mirror", Border::mirror}, {"reflect", Border::reflect}, {"replicate", Border::replicate},
        {"wrap", Border::wrap},     {"zero", Border::zero},       {"shrink", Border::shrink}};
    for (const auto& [name, border] : borders) {
        expect_blur_of(image, blur(input, "out.png", {"--border", name, "--radius-x", "1", "--radius", "2"}),
                       {.border = border, .radius_x = 1, .radius_y = 2});
    }
    expect_blur_of(image, blur(input, "out.png", {"--radius-y", "0", "--radius-x", "2"}),
                   {.radius_x = 2, .radius_y = 0});
    expect_refusal({"blur", input, "--radius-x", "1"}, "out.png", 2,
                   mentions("y axis has no radius", "--radius-y"));
    expect_refusal({"blur", input, "--radius-y", "1"}, "out.png", 2,
                   mentions("x axis has no radius", "--radius-x"));
    expect_refusal({"blur", input, "--radius", "1", "--border", "clamp"}, "out.png", 2,
                   mentions("or shrink"));
}

TEST_F(BlurCommand, WeightsByAlphaButNotByBlack) {
    const fs::path rgba = save(noise(9, 7, 4), "rgba.png");
    expect_pixels(blur(rgba, "out.png"), blurred(rgba, Alpha::weighted));
    const fs::path cmyk = save(
        noise(9, 7, 4).copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_CMYK)), "cmyk.tif");
    expect_pixels(blur(cmyk, "out.tif"), blurred(cmyk));
    EXPECT_EQ(load(folder / "out.tif").interpretation(), VIPS_INTERPRETATION_CMYK);
    expect_failure(cmyk, "out.png", mentions("PNG cannot hold the CMYK", ".tif"));
}

TEST_F(BlurCommand, RoundsDownOnRequest) {
    const fs::path input = save(noise(9, 7, 3), "in.png");
    expect_pixels(blur(input, "out.png", {"--radius", "1", "--rounding", "down"}),
                  reference::blur(pixels_of(load(input)), {.radius = 1, .rounding = Rounding::down}));
}

TEST_F(BlurCommand, ReplacesItsInputWhateverItsName) {
    fs::create_directory(folder / "a[b]");
    const std::string name = "a[b]/photo.png[1].png";
    fs::rename(save(noise(9, 7, 3), "in.png"), folder / "in[shrink=2]");
    const auto expected = blurred(folder / "in[shrink=2]");
    expect_pixels(blur(folder / "in[shrink=2]", name, {"--radius", "0"}),
                  pixels_of(load(folder / "in[shrink=2]")));
    expect_pixels(blur(folder / name, name), expected);
}

TEST_F(BlurCommand, RefusesBadUsage) {
    const std::string input = case_file("blur/one_row.in.png");
    for (const char* radius : {"1.5", "two", "", "1000001"}) {
        expect_refusal({"blur", input, "--radius", radius}, "out.png", 2, mentions("--radius"));
    }
    expect_refusal({"blur", input}, "out.png", 2, mentions("--radius", "clarion blur --help"));
    expect_refusal({"blur", input, input, "--radius", "1"}, "out.png", 2, mentions("one image"));
    expect_refusal({"blur", input, "--radius", "1"}, "out.gif", 2, mentions("--output", ".png"));
    expect_refusal({"blur", input, "--radius", "1", "--format", "gif"}, "out.png", 2,
                   mentions("--format", ".png"));
    expect_refusal({"blur", input, "--radius", "1", "--format", "tif"}, "out.png", 2, mentions("not a tif"));
    expect_refusal({"blur", input, "--radius", "1", "--alpha", "no"}, "out.png", 2, mentions("weighted or"));
}

TEST_F(BlurCommand, ManyFilesGoIntoAFolderPastThoseThatFail) {
    const fs::path colour = save(noise(9, 7, 3), "colour.png");
    const fs::path grey = folder / "grey [2].pgm";
    fs::rename(save(noise(5, 8, 1), "grey.pgm"), grey);
    const fs::path cut = folder.write("cut.png", read_text(colour).substr(0, 150));
    const fs::path gif = save(noise(9, 7, 3), "still.gif");
    const Outcome outcome = blur_all({cut, colour, folder / "absent.png", gif, folder.path(), grey, colour},
                                     {"--radius", "2", "--validate"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                mentions("cut.png': it is damaged", "absent.png': No such file", "still.gif", "--format",
                         "is a folder", "colour.png': all 189 values match", "4 of 6 files failed"));
    expect_pixels(results / "colour.png", blurred(colour));
    expect_pixels(results / grey.filename(), blurred(grey));
    EXPECT_EQ(std::distance(fs::directory_iterator(results), {}), 2);

    EXPECT_EQ(blur_all({gif}, {"--radius", "2", "--format", "png"}).status, 0);
    expect_pixels(results / "still.png", blurred(gif));
}

TEST_F(BlurCommand, AResultInAFolderReplacesNoInputAndNoOtherResult) {
    fs::create_directory(folder / "other");
    const fs::path first = save(noise(9, 7, 3), "same.png");
    const fs::path second = save(noise(9, 7, 1), "other/same.png");
    const fs::path third = save(noise(9, 7, 1), "same.tif");
    for (const Outcome& outcome :
         {blur_all({first, second}), blur_all({first, third}, {"--radius=1", "--format=png"})}) {
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, mentions("would both be written", "same.png"));
    }
    EXPECT_FALSE(fs::exists(results));

    fs::create_directory_symlink(folder / "other", folder / "link");
    const Outcome outcome = run_clarion({"blur", third, second, "-o", folder / "link", "--radius", "1"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, mentions("would replace the input", "other/same.png"));
    expect_pixels(second, pixels_of(noise(9, 7, 1)));
}

TEST_F(BlurCommand, TheTraceMayNotReplaceTheInputOrTheOutput) {
    const fs::path input = save(noise(9, 7, 3), "in.png");
    for (const fs::path& trace : {input, folder / "out.png"}) {
        const Outcome outcome =
            run_clarion({"blur", input, "-o", folder / "out.png", "--radius", "1", "--trace", trace});
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, mentions("--trace", "would be lost"));
    }
    expect_pixels(input, pixels_of(noise(9, 7, 3)));
    EXPECT_THAT(files_in(folder), testing::ElementsAre("in.png"));
}

TEST_F(BlurCommand, ValidatesAndProfiles) {
    const Outcome outcome = run_clarion({"blur", save(noise(40, 30, 4), "in.png"), "-o", folder / "out.png",
                                         "--radius", "3", "--validate", "--trace", folder / "trace.json"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, mentions("validated", "4800"));
    EXPECT_THAT(read_text(folder / "trace.json"), mentions("traceEvents", "\"dur\""));
}

}  // namespace
}  // namespace clarion::test
