#include "cli/blur_fixture.hpp"

namespace clarion::test {
namespace {

TEST_F(BlurCommand, RefusesFilesThatAreCutShort) {
    Words inputs;
    for (const std::string name :
         {"a.png", "interlaced.png[interlace]", "b.jpg", "progressive.jpg[interlace]", "c.tif",
          "tiled.tif[tile,compression=deflate]", "d.webp", "e.gif", "f.ppm", "plain.ppm[ascii]", "g.pbm",
          "h.pfm", "i.hdr"}) {
        const fs::path file = save(noise(90, 90, 3), name);
        const std::string bytes = read_text(file);
        for (const std::size_t percent : {2, 60, 95}) {
            inputs.push_back(folder.write(std::to_string(percent).append(file.filename()),
                                          bytes.substr(0, bytes.size() * percent / 100)));
        }
    }
    const Outcome outcome = blur_all(inputs, {"--radius", "2", "--format", "tif"});
    EXPECT_EQ(outcome.status, 1);
    for (const std::string& input : inputs) EXPECT_THAT(outcome.err, mentions(input + "': it is damaged"));
    EXPECT_TRUE(fs::is_empty(results));
}

TEST_F(BlurCommand, RefusesDamageThatDecodersOnlyMention) {
    for (const char* name : {"a.jpg", "b.tif[compression=jpeg]", "c.tif[compression=jpeg,tile]"}) {
        const fs::path file = save(noise(200, 200, 3), name);
        std::string bytes = read_text(file);
        bytes.replace(bytes.size() / 3, 2, "\xff\xd9");
        expect_failure(folder.write(file.filename(), bytes), "out.png", mentions("damaged"));
        const Outcome quiet =
            run_clarion({"blur", file, "-o", folder / "out.png", "--radius", "1"}, {"VIPS_WARNING=0"});
        EXPECT_THAT(quiet.err, mentions("damaged")) << name;
    }
    const std::string jpeg = read_text(save(noise(200, 200, 3), "whole.jpg"));
    expect_failure(folder.write("gap.jpg", std::string(jpeg).erase(jpeg.size() / 2, 1200)), "out.png",
                   mentions("damaged"));
    expect_failure(folder.write("word.pgm", "P2 2 1 255 7 x"), "out.png", mentions("damaged", "byte 13"));
}

TEST_F(BlurCommand, RefusesWhatIsNoImage) {
    expect_failure(folder.write("empty.png", ""), "out.png", mentions("empty.png"));
    expect_failure(folder / "absent.png", "out.png", mentions("absent.png", "No such file"));
    expect_failure(folder.path(), "out.png", mentions("folder"));
    EXPECT_THAT(run_script(R"(yes | "$0" blur /dev/stdin -o "$1" --radius 1)", {folder / "out.png"}).err,
                mentions("not an image"));
}

TEST_F(BlurCommand, PaddingBetweenAJpegsMarkersIsNoDamage) {
    const fs::path plain = save(noise(40, 30, 3), "plain.jpg[strip]");
    std::string jpeg = read_text(plain);
    jpeg.insert(jpeg.find("\xff\xda"), 100, '\0').insert(jpeg.find("\xff\xdb"), "pad");
    expect_pixels(blur(folder.write("padded.jpg", jpeg), "out.png"), blurred(plain));
    jpeg.erase(jpeg.size() - 900, 400);
    expect_failure(folder.write("padded.jpg", jpeg), "out.png", mentions("damaged"));
}

TEST_F(BlurCommand, NorIsPaddingBetweenTheScansOfAProgressiveOne) {
    const fs::path plain = save(noise(40, 30, 3), "plain.jpg[strip,interlace]");
    std::string jpeg = read_text(plain);
    jpeg.insert(jpeg.rfind("\xff\xda"), 100, '\0');
    expect_pixels(blur(folder.write("padded.jpg", jpeg), "out.png"), blurred(plain));
}

TEST_F(BlurCommand, RefusesAnAbsurdSizeFromTheHeader) {
    for (const std::string name : {"baseline.jpg[strip]", "progressive.jpg[strip,interlace]"}) {
        const bool is_progressive = name.starts_with("progressive");
        std::string jpeg = read_text(save(noise(16, 16, 3), name));
        jpeg.replace(jpeg.find(is_progressive ? "\xff\xc2" : "\xff\xc0") + 5, 4, "\xea\x60\xea\x60");
        expect_failure(folder.write("huge.jpg", jpeg), "out.png",
                       mentions("60000 x 60000", is_progressive ? "limit of 4 GiB" : "bytes can hold"));
    }
    expect_failure(folder.write("huge.pgm", "P5 900000 900000 255\n"), "out.png",
                   mentions("limit of 64 GiB"));
    expect_failure(folder.write("wide.ppm", "P6 9000000 900 255\n"), "out.png", mentions("limit of 16 MiB"));
    expect_failure(folder.write("large.pgm", "P5 90000 90000 255\n"), "out.png",
                   mentions("19 bytes can hold"));
}

TEST_F(BlurCommand, AFullDiskIsAnError) {
    const fs::path input = save(noise(40, 30, 3), "in.png");
    for (const char* name : {"full.png", "full.ppm"}) {
        fs::create_symlink("/dev/full", folder / name);
        const Outcome outcome = run_clarion({"blur", input, "-o", folder / name, "--radius", "2"});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, mentions("cannot write", name));
    }
}

}  // namespace
}  // namespace clarion::test
