#include "replay/bound_launch.hpp"

#include <random>

#include "replay/arrays.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

using replay::BoundLaunch;
using replay::LaunchSpec;
using replay::Storage;
using replay::StorageIndex;
using testing::ElementsAre;

constexpr StorageIndex first{0};
constexpr StorageIndex second{1};

const replay::ProgramSpec kernels{.source = R"(
    kernel void add(global int* total, global const int* more, int times) {
        total[get_global_id(0)] += times * (more ? more[get_global_id(0)] : sizeof(TEXT));
    }
    kernel void alias(global int* words, global uchar* bytes) { words[1] = bytes[0]; bytes[0] = 9; }
    __attribute__((reqd_work_group_size(4, 1, 1))) kernel void reverse(global int* x, local int* tile) {
        tile[get_local_id(0)] = x[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        x[get_global_id(0)] = tile[3 - get_local_id(0)];
    }
    kernel void shift(read_only image2d_t from, sampler_t how, write_only image2d_t to) {
        const int2 at = (int2)(get_global_id(0), 0);
        write_imagef(to, at, read_imagef(from, how, at + (int2)(1, 0)));
    })",
                                  .macros = {{"TEXT", "\"a  b\""}}};

BoundLaunch bound(const LaunchSpec& spec) {
    const Context context;
    return {context, replay::build(context, spec.program), spec};
}

template <class T = int>
std::vector<T> after_run(const LaunchSpec& spec, StorageIndex index = first) {
    BoundLaunch launch = bound(spec);
    launch.run();
    return values_in<T>(launch.operands().at(index).download());
}

LaunchSpec addition() {
    return {.program = kernels,
            .kernel = "add",
            .items = {3},
            .storage = {{array_of<int>({1, 2, 3})},
                        {.contents = array_of<int>({10, 20, 30}), .is_read_only = true}},
            .arguments = {first, second, Argument(2)}};
}

TEST(Replay, EachRunStartsFromTheSameValues) {
    std::mt19937 random(1);
    for (int round = 0; round < 5; ++round) {
        std::vector<int> total(1 + random() % 300);
        std::vector<int> more(total.size());
        for (auto* values : {&total, &more}) std::ranges::generate(*values, [&] { return random() % 1000; });
        LaunchSpec spec = addition();
        spec.items = {std::ssize(total)};
        spec.group = {1};
        spec.storage[0].contents = array_of(total);
        spec.storage[1].contents = array_of(more);
        for (std::size_t i = 0; i < total.size(); ++i) total[i] += 2 * more[i];

        BoundLaunch launch = bound(spec);
        for (int run = 0; run <= round; ++run) launch.run();
        EXPECT_EQ(values_in<int>(launch.operands().at(first).download()), total);
        EXPECT_EQ(launch.overrun(), std::nullopt);
    }
}

TEST(Replay, TakesZerosNullAndMacrosWithBlanks) {
    LaunchSpec spec = addition();
    spec.storage = {{zeros_of<int>({3})}};
    spec.arguments[1] = Argument(nullptr);
    EXPECT_THAT(after_run(spec), ElementsAre(10, 10, 10));
}

TEST(Replay, ArgumentsWithOneStorageAlias) {
    LaunchSpec spec{kernels, "alias", {1}};
    spec.storage = {{array_of<int>({0x07070707, 0})}};
    spec.arguments = {first, first};
    EXPECT_THAT(after_run(spec), ElementsAre(0x07070709, 7));
}

TEST(Replay, RunsInTheGroupsThatTheKernelRequires) {
    LaunchSpec spec{kernels, "reverse", {8}};
    spec.storage = {{array_of<int>({0, 1, 2, 3, 4, 5, 6, 7})}};
    spec.arguments = {first, Argument(Local<int>{4})};
    EXPECT_THAT(after_run(spec), ElementsAre(3, 2, 1, 0, 7, 6, 5, 4));
}

TEST(Replay, SamplesImages) {
    LaunchSpec spec{kernels, "shift", {3}};
    spec.storage = {{array_of<cl_uchar>({51, 0, 255}, {1, 3}), Storage::Kind::normalised_image},
                    {zeros_of<float>({1, 3}), Storage::Kind::image}};
    spec.arguments = {first, Argument(Sampler{}), second};
    EXPECT_THAT(after_run<float>(spec, second), ElementsAre(0, 1, 1));
    spec.arguments[1] = Argument(Sampler{.addressing = Sampler::Addressing::clamp});
    EXPECT_THAT(after_run<float>(spec, second), ElementsAre(0, 1, 0));
}

TEST(Replay, ComparesWithAReferenceOfAnotherType) {
    LaunchSpec spec = addition();
    spec.expectations = {{"total", array_of<double>({21, 42, 64})}};
    BoundLaunch launch = bound(spec);
    launch.run();
    ASSERT_THAT(launch.results(), ElementsAre(first));
    const replay::Operand& total = launch.operands().at(first);
    const Comparison exact = total.compared_with(*total.expectation->values, {});
    EXPECT_EQ(exact.mismatches, 1);
    EXPECT_EQ(exact.first_mismatch, 2);
    EXPECT_TRUE(total.compared_with(*total.expectation->values, {.absolute = 1}).passed());
}

TEST(Replay, NoticesAWritePastTheEnd) {
    LaunchSpec spec = addition();
    spec.storage[0].contents = zeros_of<int>({2});
    BoundLaunch launch = bound(spec);
    launch.run();
    EXPECT_THAT(launch.overrun().value_or(""), mentions("past the end of 'total'", "(2,) array of int32"));
}

TEST(Replay, RefusesASpecThatDoesNotFit) {
    const auto refusal = [](const auto& spoil) -> std::string {
        LaunchSpec spec = addition();
        spoil(spec);
        try {
            bound(spec).run();
        } catch (const ArgumentError& error) {
            return error.what();
        }
        return "";
    };
    EXPECT_THAT(refusal([](auto& spec) { spec.arguments.pop_back(); }), mentions("takes 3", "got 2"));
    EXPECT_THAT(refusal([](auto& spec) { spec.storage.pop_back(); }), mentions("'more'", "no array"));
    EXPECT_THAT(refusal([](auto& spec) { spec.arguments[2] = Argument(2.5); }), mentions("'times' is int"));
    EXPECT_THAT(refusal([](auto& spec) { spec.arguments[2] = first; }), mentions("'times' is int"));
    EXPECT_THAT(refusal([](auto& spec) { spec.group = {2}; }), mentions("2 does not divide 3"));
    EXPECT_THAT(refusal([](auto& spec) {
                    spec.storage[1].contents = array_of<float>({1, 2, 3});
                }),
                mentions("'more'", "array of float32"));
    EXPECT_THAT(refusal([](auto& spec) {
                    spec.storage[1].contents = array_of<int>({1, 2}, {3});
                }),
                mentions("'more'", "has 8 bytes"));
    EXPECT_THAT(refusal([](auto& spec) {
                    spec.expectations = {{"more", zeros_of<int>({3})}};
                }),
                mentions("'more' is not a buffer that the kernel may write"));
    EXPECT_THAT(refusal([](auto& spec) { spec.expectations.push_back({"total"}); }), mentions("no values"));
}

}  // namespace
}  // namespace clarion::test
