#include <clarion/idw_stages.hpp>

#include "ops/common/vendor.hpp"
#include "ops/faulty/faulty_test.hpp"
#include "ops/idw/scene.hpp"

namespace clarion::test {
namespace {

/// A fault in one path of a kernel, which the self-test must therefore take.
struct Miscompilation {
    std::string name;
    std::string right;
    std::string wrong;
    std::string operation;
    IdwOptions options;
    bool leave_one_out = false;
};

void PrintTo(const Miscompilation& fault, std::ostream* out) {
    *out << fault.name;
}

const std::string direct = "interpolation's direct sum";
const std::string fast = "interpolation's fast summation";
const std::string search = "interpolation's neighbour search";
const IdwOptions through_tree{.method = IdwMethod::fast};

const std::vector<Miscompilation> miscompilations{
    {"hot_loop", "(a + b) * shared", "(a + a) * shared", direct},
    {"near_samples", "(target->low[axis] - parts.s1)", "(target->low[axis] + parts.s1)", direct},
    {"second_launch", "LOAD_LANES(CELL(unfinished, sum, slot))", "0", direct},
    {"no_value_at_all", "nearest < weighting.squared_resolution", "nearest >= 0", direct},
    {"own_place", "own - first_source", "own - first_source + 1", direct, {}, true},
    {"charges", "proxy->charges[sum] = total", "proxy->charges[sum] = total + sum", fast, through_tree},
    {"inherited_sums", "inherited.of[sum] * block", "inherited.of[0] * block", fast, through_tree},
    {"ties", "<= choice->last_row", "< choice->last_row", search, {.neighbors = 5}},
    {"resumed_search",
     "sums_of[column].excess = saved",
     "sums_of[0].excess = saved",
     search,
     {.neighbors = 5}},
    {"few_targets", "key >= outside ||", "", "interpolation's sum for a few targets", {.radius = 9}},
};

class IdwMiscompiled : public OnAFaultyDriver, public testing::WithParamInterface<Miscompilation> {};

TEST_P(IdwMiscompiled, IsRefused) {
    const auto& [name, right, wrong, operation, options, leave_one_out] = GetParam();
    if (operation != direct && operation != fast && !context.device().fp64)
        GTEST_SKIP() << "without fp64 the host searches";
    const Miscompiling driver(context, right, wrong);
    const Scene scene = Scene{}.add_samples(10).add_targets(2);
    const auto call = [&, &options = options, leave_one_out = leave_one_out] {
        return leave_one_out ? idw_leave_one_out(context, scene.samples(), options)
                             : idw(context, scene.samples(), Targets{scene.targets}, options);
    };
    EXPECT_THAT(message_of(call), refuses(operation));
}

INSTANTIATE_TEST_SUITE_P(, IdwMiscompiled, testing::ValuesIn(miscompilations),
                         testing::PrintToStringParamName());

using IdwOnAFaultyDriver = OnAFaultyDriver;

TEST_F(IdwOnAFaultyDriver, WrongStagesAreRefused) {
    const Miscompiling driver(context, "to[2] - from[2]", "to[2] + from[2]");
    EXPECT_THAT(message_of([&] { return IdwStages<float>(context); }), refuses("IdwStages"));
}

TEST_F(IdwOnAFaultyDriver, AnLlvmpipeThatCutsLongLoopsShortIsRefused) {
    if (!detail::is_llvmpipe(context.device())) GTEST_SKIP() << "only llvmpipe is probed";
    const Miscompiling driver(context, "turn < turns", "turn < min(turns, 65535u)");
    const Scene scene = unit_scene();
    EXPECT_THAT(message_of([&] { return idw(context, scene.samples(), Targets{scene.targets}); }),
                mentions("cannot run interpolation", context.device().label(), "cuts long loops short"));
}

TEST_F(IdwOnAFaultyDriver, KeepsWithinEachKernelsOwnGroupLimit) {
    const Faulty driver(context, Fault::small_groups);
    const Scene scene = unit_scene().add_target_near(3, 0);
    for (IdwOptions options : {IdwOptions{}, through_tree, IdwOptions{.neighbors = 5}}) {
        options.kernel_shape = KernelShape::gpu;
        EXPECT_TRUE(
            within_bound(scene.samples(), idw(context, scene.samples(), Targets{scene.targets}, options),
                         reference::idw(scene.samples(), {scene.targets}, options), options.precision));
    }
}

}  // namespace
}  // namespace clarion::test
