#include <clarion/clarion.hpp>

#include <thread>

#include "group/two_devices.hpp"
#include "ops/idw/scene.hpp"

namespace clarion::test {
namespace {

template <class T>
Image<T> noise_image(const ImageShape& shape, std::mt19937& random) {
    Image<T> image{shape};
    for (T& sample : image.samples) sample = static_cast<T>(random() % 65536);
    return image;
}

class SharedBlur : public TwoDevices {
protected:
    template <class T>
    void expect_right_anyhow(unsigned seed) {
        std::mt19937 random(seed);
        for (int round = 0; round < 30; ++round) {
            const Image<T> input = noise_image<T>({1 + random() % 40, 1 + random() % 60, 1}, random);
            const BlurOptions options{
                .radius = 2,
                .border = static_cast<Border>(round % 6),
                .radius_y = static_cast<int>(random() % (round < 24 || sizeof(T) > 1 ? 5 : 90))};
            const DeviceGroup fixed = group.with_shares({1.0 + static_cast<double>(random() % 9), 3});
            Image<T> alone{input.shape};
            blur(first, input, alone, options);
            for (const DeviceGroup& devices : {fixed, group}) {
                Image<T> output{input.shape};
                blur(devices, input, output, options);
                Image<T> in_place = input;
                blur(devices, in_place, in_place, options);
                for (const Image<T>& result : {output, in_place}) {
                    const Comparison comparison = compare_blur(input, result, options);
                    ASSERT_TRUE(comparison.passed()) << "round " << round << ": " << comparison.summary;
                    ASSERT_TRUE(std::is_floating_point_v<T> || result.samples == alone.samples);
                }
            }
        }
        EXPECT_TRUE(warnings.empty());
    }

    std::mt19937 seeded{7};
};

TEST_F(SharedBlur, Bytes) {
    expect_right_anyhow<std::uint8_t>(1);
}

TEST_F(SharedBlur, Words) {
    expect_right_anyhow<std::uint16_t>(2);
}

TEST_F(SharedBlur, Floats) {
    expect_right_anyhow<float>(3);
}

TEST_F(SharedBlur, OverlappingViewsLeaveTheRestAlone) {
    Image<std::uint8_t> image = noise_image<std::uint8_t>({50, 50, 1}, seeded);
    Image<std::uint8_t> expected = image;
    const Region from{3, 9, 40, 35};
    const Region to{5, 2, 40, 35};
    const auto blurred = reference::blur(ImageView<const std::uint8_t>(image).crop(from), {.radius = 2});
    for (std::size_t at = 0; at < blurred.samples.size(); ++at)
        expected.samples[(to.top + at / 40) * 50 + to.left + at % 40] = blurred.samples[at];
    const ImageView<std::uint8_t> view = image;
    blur(halves, view.crop(from), view.crop(to), {.radius = 2});
    EXPECT_EQ(image.samples, expected.samples);
}

TEST_F(SharedBlur, InPlaceSurvivesADeviceThatWroteAndThenFailed) {
    const Image<std::uint8_t> input = noise_image<std::uint8_t>({33, 64, 1}, seeded);
    for (const Context& broken : {first, second}) {
        const Faulty faulty(broken, Fault::read);
        for (const DeviceGroup& devices : {halves, group}) {
            Image<std::uint8_t> image = input;
            blur(devices, image, image, {.radius = 2});
            EXPECT_EQ(image.samples, reference::blur(input, {.radius = 2}).samples);
        }
    }
    EXPECT_FALSE(warnings.empty());
}

class SharedMap : public TwoDevices {
protected:
    static std::vector<int> tabulate(int (*function)(int)) {
        std::vector<int> values(30'011);
        for (std::size_t index = 0; index < values.size(); ++index)
            values[index] = function(static_cast<int>(index));
        return values;
    }

    std::vector<int> x = tabulate([](int i) { return i % 100; });
    const std::vector<int> expected = tabulate([](int i) { return i % 100 * 7 + i; });
};

TEST_F(SharedMap, CountsIndicesInTheWholeArray) {
    for (const DeviceGroup& devices : {halves, group, group, DeviceGroup(first)})
        EXPECT_EQ(map(devices, "x * y + i", x, 7), expected);
    EXPECT_TRUE(map(group, "x * y + i", std::vector<int>{}, 7).empty());
    std::vector<cl_int4> vectors(x.size());
    map_into(halves, vectors, "(int4)(x, 0, 0, i)", x);
    EXPECT_EQ(vectors.back().s[0] * 7 + vectors.back().s[3], expected.back());
}

TEST_F(SharedMap, InPlaceSurvivesADeviceThatWroteAndThenFailed) {
    const Faulty faulty(second, Fault::read);
    map_into(halves, x, "x * y + i", x, 7);
    EXPECT_EQ(x, expected);
    EXPECT_EQ(warnings.size(), 1);
}

TEST_F(SharedMap, TheOutputMayLieAcrossAnInput) {
    x.push_back(0);
    map_into(halves, std::span(x).subspan(1), "x * y + i", std::span(x).first(expected.size()), 7);
    x.erase(x.begin());
    EXPECT_EQ(x, expected);
}

TEST_F(SharedMap, ArraysMayBeLargerThanADevice) {
    Device small = first.device();
    small.max_allocation = 20'000;
    EXPECT_EQ(map(DeviceGroup({Context::isolated(small), second}).with_shares({3, 1}), "x * y + i", x, 7),
              expected);
    std::vector<int> output(x.size());
    map_into(Context::isolated(small), output, "x * y + i", x, 7);
    EXPECT_EQ(output, expected);
}

TEST_F(SharedMap, RefusesAsOneDeviceDoes) {
    const std::vector<int> shorter(5);
    EXPECT_EQ(message_of<ArgumentError>([&] { return map(halves, "x + y", x, shorter); }),
              message_of<ArgumentError>([&] { return map(first, "x + y", x, shorter); }));
    EXPECT_THAT(message_of<BuildError>([&] { return map(halves, "x + nothing", x); }), mentions("nothing"));
    EXPECT_TRUE(warnings.empty());
}

class SharedIdw : public TwoDevices {
protected:
    SharedIdw() {
        // Two sets of columns, and so two jobs.
        scene.values[1] = std::numeric_limits<double>::quiet_NaN();
        scene.add_target_near(7, 0);
    }

    [[nodiscard]] testing::AssertionResult matches(std::span<const double> actual, const Targets& targets,
                                                   const IdwOptions& options) const {
        return within_bound(scene.samples(), actual, reference::idw(scene.samples(), targets, options),
                            options.precision);
    }

    Scene scene = unit_scene(2, 2);
    const Grid grid{0, 0, 1, 1, 19, 37};
    const std::vector<double> cells = cell_centres(grid);
    // The last power is beyond the devices, and is summed on the host.
    const std::array<IdwOptions, 5> ways{{{.method = IdwMethod::direct},
                                          {.method = IdwMethod::fast},
                                          {.neighbors = 5},
                                          {.radius = 0.04},
                                          {.power = 5000, .precision = Precision::float64}}};
};

TEST_F(SharedIdw, EveryMethodKeepsItsBound) {
    const Samples samples = scene.samples();
    for (const IdwOptions& options : ways) {
        for (const DeviceGroup& devices : {group.with_shares({2, 1}), group}) {
            const Targets targets{scene.targets};
            EXPECT_TRUE(matches(idw(devices, samples, targets, options), targets, options));
            EXPECT_TRUE(matches(idw(devices, samples, grid, options), Targets{cells}, options));
            EXPECT_TRUE(within_bound(samples, idw_leave_one_out(devices, samples, options),
                                     reference::idw_leave_one_out(samples, options), options.precision));
        }
    }
    EXPECT_TRUE(warnings.empty());
}

TEST_F(SharedIdw, AHandfulOfSamplesEachLeaveOutTheirOwn) {
    Scene few;
    few.add_samples(6);
    const IdwOptions options{.radius = 5};
    EXPECT_TRUE(within_bound(few.samples(), idw_leave_one_out(halves, few.samples(), options),
                             reference::idw_leave_one_out(few.samples(), options), options.precision));
}

TEST_F(SharedIdw, CrossValidatesAsOneDeviceDoes) {
    const IdwOptions options{.neighbors = 5};
    const ColumnErrors shared = idw_cross_validate(halves, scene.samples(), options).at(1);
    const ColumnErrors alone = idw_cross_validate(first, scene.samples(), options).at(1);
    EXPECT_NEAR(shared.rmse, alone.rmse, 1e-5 * alone.rmse);
    EXPECT_EQ(shared.count, scene.sample_count() - 1);
}

TEST_F(SharedIdw, RowsAndProgressReachTheCallersThread) {
    const auto caller = std::this_thread::get_id();
    std::vector<double> values;
    std::vector<double> heard;
    const auto take = [&](const GridRows& rows) {
        values.insert(values.end(), rows.values.begin(), rows.values.end());
    };
    idw_in_rows(halves, scene.samples(), grid, ways[0], take,
                [&](double done) { heard.push_back(std::this_thread::get_id() == caller ? done : -1); });
    EXPECT_TRUE(matches(values, Targets{cells}, ways[0]));
    EXPECT_TRUE(std::ranges::is_sorted(heard));
    EXPECT_GE(heard.front(), 0);
    EXPECT_EQ(heard.back(), 1);

    const auto stop = [](double) { throw Error("enough"); };
    EXPECT_EQ(message_of([&] { return idw(halves, scene.samples(), grid, ways[0], stop); }), "enough");
    EXPECT_TRUE(warnings.empty());
}

TEST_F(SharedIdw, TheOtherDeviceFinishesAFailedShare) {
    for (const Fault fault : {Fault::allocate, Fault::launch, Fault::read}) {
        const Faulty faulty(second, fault);
        for (const IdwOptions& options : std::span(ways).first(4))
            EXPECT_TRUE(matches(idw(halves, scene.samples(), grid, options), Targets{cells}, options));
    }
    EXPECT_GE(warnings.size(), 3);
}

TEST_F(SharedIdw, ADeviceWithoutDoublesIsLeftOutOfADoubleJob) {
    Device lesser = second.device();
    lesser.fp64 = false;
    const Context single = Context::isolated(lesser);
    const Profiler profiler(single);
    const IdwOptions options{.precision = Precision::float64, .neighbors = 5};
    const DeviceGroup mixed({single, first});
    for (const DeviceGroup& devices : {mixed, mixed.with_shares({1, 1})})
        EXPECT_TRUE(matches(idw(devices, scene.samples(), grid, options), Targets{cells}, options));
    EXPECT_TRUE(profiler.timings().empty());
    EXPECT_TRUE(mixed.failures().empty());
    EXPECT_THAT(
        message_of([&] {
            return idw(DeviceGroup({single, Context::isolated(lesser)}), scene.samples(), grid, options);
        }),
        mentions("fp64"));
}

TEST_F(SharedIdw, OperatorsStillTakeWhateverGaveAContext) {
    struct Lazy {
        operator const Context&() { return context ? *context : context.emplace(); }
        std::optional<Context> context;
    };
    Image<std::uint8_t> image{{3, 1, 1}, {0, 27, 27}};
    Lazy lazy;
    blur(lazy, image, image);
    blur({}, image, image, {});
    EXPECT_THAT(image.samples, testing::ElementsAre(18, 21, 21));
}

}  // namespace
}  // namespace clarion::test
