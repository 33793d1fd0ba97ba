#include "io/plot/map_picture.hpp"

#include <vips/vips8>

#include <cmath>
#include <cstdlib>
#include <random>

#include "support/support.hpp"

namespace clarion::test {
namespace {

using io::MapPicture;

// Viridis at 0, 1/3, 2/3 and 1, as published.
constexpr unsigned purple = 0x440154;
constexpr unsigned blue = 0x31688e;
constexpr unsigned green = 0x35b779;
constexpr unsigned yellow = 0xfde725;
constexpr unsigned grey = 0xe4e4e4;
constexpr unsigned white = 0xffffff;
constexpr unsigned black = 0x202020;
const double no_value = std::nan("");

/// A PNG as libvips reads it, and the large outlined boxes in it: maps and colour bars, in reading order.
class Decoded {
public:
    struct Box {
        int left, top, width, height;
    };

    explicit Decoded(const std::string& png) {
        EXPECT_EQ(VIPS_INIT("test"), 0);
        const auto image = vips::VImage::new_from_buffer(png, "").copy_memory();
        EXPECT_EQ(image.bands(), 3);
        width = image.width();
        height = image.height();
        bytes_.assign(static_cast<const char*>(image.data()), std::size_t{3} * width * height);
        for (int y = 1; y < height - 40; ++y) {
            for (int x = 1; x < width - 20; ++x) {
                if (pixel(x, y) == black && is_corner(x, y)) boxes.push_back(box_within(x, y));
            }
        }
    }

    [[nodiscard]] unsigned pixel(int x, int y) const {
        const auto* rgb = reinterpret_cast<const unsigned char*>(bytes_.data()) + 3 * (y * width + x);
        return rgb[0] << 16 | rgb[1] << 8 | rgb[2];
    }

    [[nodiscard]] unsigned at(double across, double down, std::size_t box = 0) const {
        const Box& in = boxes.at(box);
        return pixel(in.left + static_cast<int>(across * in.width),
                     in.top + static_cast<int>(down * in.height));
    }

    [[nodiscard]] int count(const Box& box, unsigned colour) const {
        int found = 0;
        for (int y = 0; y < box.height; ++y) {
            for (int x = 0; x < box.width; ++x) found += pixel(box.left + x, box.top + y) == colour ? 1 : 0;
        }
        return found;
    }

    [[nodiscard]] int inked(const Box& box) const { return box.width * box.height - count(box, white); }
    [[nodiscard]] int title_ink() const { return inked({0, 0, width, boxes.at(0).top - 12}); }

    int width = 0;
    int height = 0;
    std::vector<Box> boxes;

private:
    [[nodiscard]] bool is_corner(int x, int y) const {
        return count({x, y, 20, 1}, black) == 20 && count({x, y, 1, 40}, black) == 40 &&
               pixel(x - 1, y) == white;
    }

    [[nodiscard]] Box box_within(int x, int y) const {
        Box box{x + 1, y + 1, 0, 0};
        while (pixel(box.left + box.width + 1, y) == black) ++box.width;
        while (pixel(x, box.top + box.height + 1) == black) ++box.height;
        return box;
    }

    std::string bytes_;
};

struct MapInput {
    Grid grid{0, 0, 40, 10, 2, 1};
    std::vector<double> cells{0, 1};
    std::vector<std::string> names{"z"};
    std::vector<double> places;
    std::vector<double> values;
    bool lonlat = false;

    [[nodiscard]] MapPicture start() const {
        return {grid, names, {places, values, 2, names.size()}, lonlat};
    }

    [[nodiscard]] Decoded draw(std::size_t rows_at_once = 1) const {
        MapPicture picture = start();
        const std::size_t row = grid.width * names.size();
        for (std::size_t top = 0; top < grid.height; top += rows_at_once) {
            const std::size_t height = std::min(rows_at_once, grid.height - top);
            picture.add({top, height, std::span(cells).subspan(top * row, height * row)});
        }
        return Decoded(picture.png());
    }
};

TEST(MapPicture, ShowsCellsNorthUpInTheColoursOfItsScale) {
    for (const double unit : {1.0, 3e299, 1e-310}) {
        const Decoded map = MapInput{{0, 0, 30, 12, 3, 2}, {0, unit, no_value, 2 * unit, 3 * unit, 0}}.draw();
        ASSERT_THAT(map.boxes, testing::SizeIs(2));
        EXPECT_EQ(map.boxes[0].width, 1000);
        EXPECT_EQ(map.boxes[0].height, 400);
        EXPECT_THAT((std::vector{map.at(0, 0), map.at(0.34, 0.49), map.at(0.9, 0.1), map.at(0.33, 0.51),
                                 map.at(0.5, 0.9), map.at(0.999, 0.999)}),
                    testing::ElementsAre(purple, blue, grey, green, yellow, purple));
        EXPECT_NEAR(map.at(0.5, 0, 1) >> 16, yellow >> 16, 2);
        EXPECT_NEAR(map.at(0.5, 0.999, 1) >> 16, purple >> 16, 2);
    }
}

TEST(MapPicture, AveragesALargeGridHoweverItsRowsCome) {
    MapInput input{{0, 0, 100, 5, 3000, 100}, {}};
    for (std::size_t cell = 0; cell < 300'000; ++cell) {
        const bool north = cell < 150'000;
        const bool west = cell % 3000 < 1500;
        const bool third = cell % 3 == 0;
        input.cells.push_back(north ? (third == west ? 3 : 0) : (third && west ? 3 : no_value));
    }
    for (const std::size_t rows_at_once : {7, 100}) {
        const Decoded map = input.draw(rows_at_once);
        const auto [left, top, width, height] = map.boxes.at(0);
        EXPECT_EQ(map.count({left, top, 500, 25}, blue), 12'500);
        EXPECT_EQ(map.count({left + 500, top, 500, 25}, green), 12'500);
        EXPECT_EQ(map.count({left, top + 25, 500, 25}, yellow), 12'500);
        EXPECT_EQ(map.count({left + 500, top + 25, 500, 25}, grey), 12'500);
    }
}

TEST(MapPicture, GivesEachColumnItsOwnPanelScaleAndSamples) {
    const Decoded map = MapInput{
        .cells = {0, 900, 7, no_value, 1, 500, 7, no_value},
        .names = {"rising", "falling", "constant", "empty"},
        .places = {10, 7.5, 30, 2.5, 50, 5},
        .values = {1, no_value, 1, no_value, no_value, 1, 1, no_value, 1, 1, 1,
                   1}}.draw();
    ASSERT_THAT(map.boxes, testing::SizeIs(7));  // The empty one has no bar.
    const auto halves = [&](std::size_t box) {
        return std::vector{map.at(0.1, 0.5, box), map.at(0.9, 0.5, box)};
    };
    EXPECT_THAT(halves(0), testing::ElementsAre(purple, yellow));
    EXPECT_THAT(halves(2), testing::ElementsAre(yellow, purple));
    EXPECT_THAT(halves(4), testing::Each(map.at(0.5, 0.1, 5)));
    EXPECT_EQ(map.count(map.boxes[6], grey), map.boxes[6].width * map.boxes[6].height);
    const auto marked = [&](std::size_t box) {
        return std::vector{map.at(0.25, 0.25, box) == white, map.at(0.75, 0.75, box) == white};
    };
    EXPECT_THAT(marked(0), testing::ElementsAre(true, false));
    EXPECT_THAT(marked(2), testing::ElementsAre(false, true));
    EXPECT_THAT(marked(4), testing::ElementsAre(true, true));
}

TEST(MapPicture, NarrowsLongitudesAndFindsSamplesATurnAway) {
    const Decoded map = MapInput{.grid = {160, 55, 240, 65, 2, 1},
                                 .places = {-140, 60, 540, 57.5},
                                 .values = {1, 1},
                                 .lonlat = true}
                            .draw();
    EXPECT_EQ(map.boxes.at(0).height, 250);
    EXPECT_EQ(map.at(0.75, 0.5), white);
    EXPECT_EQ(map.at(0.25, 0.75), white);
}

TEST(MapPicture, ManySamplesShowWhereTheyAreAndLeaveTheMapVisible) {
    MapInput input;
    std::mt19937 random(1);
    std::uniform_real_distribution<double> share;
    for (int sample = 0; sample < 200'000; ++sample) {
        input.places.insert(input.places.end(), {40 * share(random), 5 * share(random)});
        input.values.push_back(1);
    }
    const Decoded map = input.draw();
    const auto [left, top, width, height] = map.boxes.at(0);
    for (const auto& [x, colour] : {std::pair{left, purple}, {left + 500, yellow}}) {
        EXPECT_EQ(map.count({x, top, 500, 120}, colour), 60'000);
        EXPECT_THAT(map.count({x, top + 130, 500, 120}, colour),
                    testing::AllOf(testing::Gt(54'000), testing::Lt(58'000)));
    }
}

TEST(MapPicture, StretchesASliver) {
    EXPECT_EQ((MapInput{.grid = {-1e300, 0, 1e300, 1e-300, 2, 1}}).draw().boxes.at(0).height, 40);
    EXPECT_EQ((MapInput{.grid = {1, -1e300, 1 + 1e-15, 1e300, 2, 1}}).draw().boxes.at(0).width, 40);
}

TEST(MapPicture, LabelsItsAxesAndScale) {
    const Decoded map = MapInput{}.draw();
    const auto [left, top, width, height] = map.boxes.at(0);
    const int past_bar = map.boxes.at(1).left + map.boxes.at(1).width + 8;
    EXPECT_EQ(map.pixel(left + width / 4, top + height + 3), black);  // The tick at x = 10.
    EXPECT_GT(map.inked({left + width / 4 - 15, top + height + 8, 30, 22}), 40);
    EXPECT_GT(map.inked({0, top, left - 8, height}), 40);
    EXPECT_GT(map.inked({past_bar, top, map.width - past_bar, height}), 200);
}

TEST(MapPicture, AnyNameIsPlainText) {
    const auto ink_of = [](const std::string& name) { return MapInput{.names = {name}}.draw().title_ink(); };
    const int plain = ink_of("Zn");
    EXPECT_GT(plain, 100);
    EXPECT_GT(ink_of("<b>Zn</b>"), 2 * plain);
    EXPECT_GT(ink_of("Zn & µg\n\xff"), 2 * plain);
    const Decoded long_title = MapInput{.names = {std::string(100'000, 'W')}}.draw();
    EXPECT_GT(long_title.title_ink(), 20 * plain);
    EXPECT_EQ(long_title.inked({long_title.width - 10, 0, 10, long_title.height}), 0);
}

TEST(MapPicture, WarnsOfCharactersThatNoFontHas) {
    const MapInput input{.names = {"Zink µg/m³", "\U000DFFF0"}};
    EXPECT_THAT(input.start().warnings(), testing::ElementsAre(mentions("map 2", "font")));
}

TEST(MapPicture, RefusesToStartWithoutFonts) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");  // A process of its own, since fonts are looked up once.
    const auto start_without_fonts = [] {
        {
            const TempDir folder;
            setenv("FONTCONFIG_FILE", folder.write("fonts.conf", "<fontconfig/>").c_str(), 1);
            std::fputs(message_of([] { return MapInput{}.start(); }).c_str(), stderr);
        }
        std::_Exit(0);
    };
    EXPECT_EXIT(start_without_fonts(), testing::ExitedWithCode(0), "no font is installed");
}

TEST(MapPicture, GivesOnlyAWholeMap) {
    const MapInput input;
    MapPicture picture = input.start();
    EXPECT_THAT(message_of([&] { return picture.png(); }), mentions("0 of its 1 rows"));
    EXPECT_THAT(message_of([&] { picture.add({1, 1, input.cells}); }), mentions("awaits row 0"));
    picture.add({0, 1, input.cells});
    EXPECT_EQ(Decoded(picture.png()).at(0.9, 0.5), yellow);
    EXPECT_THAT(message_of([] { return MapInput{.names = std::vector<std::string>(65)}.start(); }),
                mentions("64 columns", "65"));
}

}  // namespace
}  // namespace clarion::test
