#include <clarion/reduce.hpp>

#include <cmath>
#include <cstring>
#include <numeric>
#include <random>
#include <thread>

#include "ops/reduce/reducer.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

using testing::ElementsAre;

constexpr std::array both_shapes{KernelShape::cpu, KernelShape::gpu};

/// It holds every value of every type.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

std::vector<std::byte> stored(DType type, const std::vector<Exact>& values) {
    std::vector<std::byte> bytes(values.size() * type.size);
    dispatch(type, [&]<class T>(T) {
        std::copy(values.begin(), values.end(), reinterpret_cast<T*>(bytes.data()));
    });
    return bytes;
}

Exact loaded(DType type, const std::vector<std::byte>& bytes, std::size_t at) {
    return dispatch(type, [&]<class T>(T) -> Exact { return reinterpret_cast<const T*>(bytes.data())[at]; });
}

/// Few distinct values, for ties, with the type's extremes among them; or floats of many magnitudes.
std::vector<Exact> random_values(std::mt19937& random, Reduction op, DType type, std::size_t count) {
    std::vector<Exact> rare = dispatch(type, []<class T>(T) {
        return std::vector<Exact>{Exact(std::numeric_limits<T>::lowest()),
                                  Exact(std::numeric_limits<T>::max())};
    });
    if (op == Reduction::sum && type.size == 8) rare = {1e12};
    if (type.is_floating()) rare = {HUGE_VALL, -HUGE_VALL, std::nanl("")};
    const std::size_t rarity = std::array<std::size_t, 4>{1, 300, count + 1, SIZE_MAX}[random() % 4];
    rare.resize(1 + random() % rare.size());
    std::vector<Exact> values(count);
    for (Exact& value : values) {
        value = random() % 100;
        if (op == Reduction::sum && type.is_floating())
            value = std::ldexp(static_cast<float>(random()) - 1e9F, static_cast<int>(random() % 20));
        if (random() % rarity == 0) value = rare[random() % rare.size()];
    }
    return values;
}

testing::AssertionResult is_reduction(Exact actual, Reduction op, const Exact* column, std::size_t length,
                                      std::size_t stride, DType type) {
    Exact sum = 0;
    Exact magnitudes = 0;
    std::size_t best = 0;
    const Exact sign = op == Reduction::min || op == Reduction::argmin ? -1 : 1;
    for (std::size_t row = 0; row < length; ++row) {
        const Exact value = column[row * stride];
        sum += value;
        magnitudes += std::abs(value);
        const Exact so_far = column[best * stride];
        if (!std::isnan(so_far) && (std::isnan(value) || sign * value > sign * so_far)) best = row;
    }
    Exact expected = op == Reduction::sum ? sum : column[best * stride];
    if (op == Reduction::argmin || op == Reduction::argmax) expected = best;
    const bool is_rounded = op == Reduction::sum && type.is_floating() && std::isfinite(sum);
    const Exact bound = is_rounded ? magnitudes * (type.size == 4 ? 3e-7 : 1e-15) : 0;
    if (actual == expected || std::abs(actual - expected) <= bound ||
        (std::isnan(actual) && std::isnan(expected)))
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << actual << " is not " << expected;
}

/// Reduces "x" on the device and from the host, and compares both with a plain loop.
void check(const Context& context, ReduceOptions options, const Along& along, std::mt19937& random) {
    const auto& [shape, axis] = along;
    SCOPED_TRACE(testing::PrintToString(shape) + " along " + std::to_string(axis) + " of " +
                 options.type.name() + ", op " + std::to_string(static_cast<int>(options.op)));
    if (shape.size() > 1) options.along = along;
    const std::size_t length = shape[axis];
    std::size_t inner = 1;
    for (std::size_t each = axis + 1; each < shape.size(); ++each) inner *= shape[each];
    const std::vector<Exact> values =
        random_values(random, options.op, options.type, along.results() * length);
    const std::vector<std::byte> bytes = stored(options.type, values);
    const DType type = reduced_type(options.op, options.type);

    std::vector<std::vector<std::byte>> answers{
        std::vector<std::byte>(along.results() * type.size, std::byte{1})};
    launch_reduce(context, answers[0], "x", std::array{HostInput{options.type, bytes.data(), values.size()}},
                  options);
    if (std::max(bytes.size(), answers[0].size()) <= context.device().max_allocation) {
        const auto output = context.allocate<std::byte>(answers[0].size());
        launch_reduce(context, {output, type}, "x", std::array{Argument(context.upload(bytes), options.type)},
                      options);
        answers.push_back(output.download());
    }
    for (const std::vector<std::byte>& answer : answers) {
        for (std::size_t at = 0; at < along.results(); ++at) {
            const Exact* column =
                values.data() + (length != 0 ? at / inner * length * inner + at % inner : 0);
            ASSERT_TRUE(is_reduction(loaded(type, answer, at), options.op, column, length, inner, type))
                << at;
        }
    }
}

/// Sizes next to powers of two, and any others, with up to 2^bits elements in all.
Along random_along(std::mt19937& random, std::size_t bits) {
    Along along{std::vector<std::size_t>(1 + random() % 3)};
    for (std::size_t& size : along.shape) {
        const std::size_t own =
            &size == &along.shape.back() ? bits - random() % (bits / 2 + 1) : random() % (bits + 1);
        bits -= own;
        size = random() % 2 == 0 ? 1 + random() % (1U << own)
                                 : std::max<std::size_t>(1, (1U << own) + random() % 3 - 1);
    }
    std::shuffle(along.shape.begin(), along.shape.end(), random);
    along.axis = random() % along.shape.size();
    return along;
}

void check_random(const Context& context, const ReduceOptions& options, int jobs, std::size_t bits) {
    std::mt19937 random(static_cast<unsigned>(options.op) * 16 + static_cast<unsigned>(options.type.scalar));
    for (int job = 0; job < jobs; ++job) check(context, options, random_along(random, bits), random);
}

/// Its host arrays go in many pieces, through a Pipeline if `stages`.
Context small_device(bool stages) {
    Device small = default_device();
    small.max_allocation = 1 << 17;
    return Context::isolated(small, {.forced = stages, .block_bytes = 1 << 15});
}

void check_pieces(const Context& context, const ReduceOptions& options) {
    std::mt19937 random(1);
    for (const Along& along : {Along{{50'001}},
                               {{5003, 7}, 0},
                               {{5003, 7}, 1},
                               {{3, 20'011}, 0},
                               {{3, 20'011}, 1},
                               {{2, 3, 9001}, 1}})
        check(context, options, along, random);
}

TEST(Reduce, SumsFloatsAsAPlainLoopDoes) {
    for (const KernelShape shape : both_shapes) {
        const ReduceOptions options{Reduction::sum, dtype_of<float>, {}, shape};
        check_random(Context(), options, 25, 15);
        std::mt19937 random(1);
        for (const Along& along : {Along{{0}}, {{0, 3}, 0}, {{0, 3}, 1}, {{1}}, {{300'007}}})
            check(Context(), options, along, random);
    }
}

TEST(Reduce, FindsTheFirstOfTheGreatestAlsoAmongPieces) {
    const Context context = small_device(false);
    const ReduceOptions options{Reduction::argmax, dtype_of<float>};
    check_random(context, options, 25, 14);
    check_pieces(context, options);
}

TEST(Reduce, LosesNoSmallValuesBesideALargeOne) {
    std::vector<float> values(3'000'001, 0.1F);
    values[0] = 0x1p24F;
    const double exact = 0x1p24 + 3'000'000.0 * double{0.1F};
    const Context context;
    const auto output = context.allocate<float>(1);
    for (const KernelShape shape : both_shapes) {
        launch_reduce(context, output, "x", std::array{Argument(context.upload(values))},
                      {Reduction::sum, dtype_of<float>, {}, shape});
        EXPECT_EQ(output.download()[0], static_cast<float>(exact));
    }
}

TEST(Reduce, GivesTheSameBitsWhereverTheArrayLies) {
    std::mt19937 random(1);
    std::vector<float> values(400'009);
    for (float& value : values) value = std::normal_distribution<float>()(random);
    const float first = reduce(Context(), "x", values);
    for (std::size_t shift = 1; shift <= 3; ++shift) {
        values.insert(values.begin(), 0);
        EXPECT_EQ(reduce(Context(), "x", std::span(values).subspan(shift)), first);
    }
}

/// Only NVIDIA's GPUs choose this method, but a CPU's fences hold between groups too.
TEST(Reduce, OneLaunchGivesTheBitsOfTwoInAnyThread) {
    const Context context;
    std::mt19937 random(1);
    std::vector<float> values(100'003);
    for (float& value : values) value = std::normal_distribution<float>()(random);
    const Buffer<float> buffer = context.upload(values);
    // With what the sum has rounded off, which any other order would change.
    const auto state_of = [&](detail::ReduceMethod method, std::size_t length) {
        const detail::ReduceCall call("x", {Reduction::sum, dtype_of<float>}, 1, length, sizeof(float));
        const auto inputs = detail::checked_inputs(call.call, std::array{Argument(buffer.slice(0, length))},
                                                   length, context.device());
        const auto state = context.allocate<std::byte>(detail::reduce_state_size);
        detail::Reducer(context, call, inputs, method)
            .run({.extents = call.extents, .states = state}, inputs);
        return state.as<cl_uint>().slice(0, 2).download();
    };
    for (const std::size_t length : {100'003, 5, 16'384, 70'001}) {
        const std::vector<cl_uint> expected = state_of(detail::ReduceMethod::gpu, length);
        const auto repeat = [&] {
            for (int turn = 0; turn < 3; ++turn)
                EXPECT_EQ(state_of(detail::ReduceMethod::last_group, length), expected) << length;
        };
        repeat();
        const std::jthread other(repeat);
        repeat();
    }
}

TEST(Reduce, SmallIntegersDoNotWrap) {
    const std::vector<std::uint16_t> values(70'001, 65'535);
    const std::int64_t total = reduce(Context(), "x * x - i", values);
    EXPECT_EQ(total, 70'001LL * 65'535 * 65'535 - 70'001LL * 35'000);
}

TEST(Reduce, AResultStaysOnTheDeviceAsANumber) {
    const Context context;
    const std::vector<float> values{1, 2, 3, 4, 5, 6};
    const Buffer<float> buffer = context.upload(values);
    const DeviceScalar<float> total = reduce(context, "x", buffer);
    EXPECT_THAT(map(context, "x - y", buffer, total).download(), ElementsAre(-20, -19, -18, -17, -16, -15));
    EXPECT_THAT(reduce(context, Along{{2, 3}, 0}, "x", buffer).download(), ElementsAre(5, 7, 9));
    EXPECT_THAT(reduce(context, Along{{2, 3}, 1}, "x", values), ElementsAre(6, 15));
    reduce_into(context, total, "x * y", total, buffer);
    EXPECT_EQ(total.download(), 21 * 21);
    EXPECT_THAT(message_of([&] { return map(context, "x - y", buffer, total.buffer()); }),
                mentions("input y has 1 elements"));
}

TEST(Reduce, TakesSlicesInAnyQueue) {
    const Context context;
    std::vector<float> values(1000);
    std::iota(values.begin(), values.end(), 0.0F);
    const Buffer<float> buffer = context.upload(values);
    for (const Context& queue : {context, context.new_queue()}) {
        for (const std::size_t first : {0, 1, 7, 256})
            EXPECT_EQ(reduce(queue, "x", buffer.slice(first, 101)).download(), 101 * (first + 50));
    }
    reduce_into(context, DeviceScalar(buffer.slice(1, 1)), "x", buffer.slice(3, 3));
    reduce_into(context.new_queue(), buffer.slice(3, 2), Along{{2, 2}, 0}, "x", buffer.slice(1, 4));
    EXPECT_THAT(buffer.slice(0, 6).download(), ElementsAre(0, 12, 2, 15, 6, 5));
}

TEST(Reduce, ExplainsMistakes) {
    const Context context;
    const std::vector<std::uint8_t> two{1, 2};
    const auto refusal = [](const auto& action) { return message_of<ArgumentError>(action); };
    EXPECT_THAT(refusal([&] { return reduce<Reduction::min>(context, "x", std::vector<float>{}); }),
                mentions("no elements"));
    EXPECT_THAT(refusal([&] { return reduce(context, "x * y", two, std::vector{1}); }),
                mentions("reduce(\"x * y\")", "input y has 1 elements"));
    EXPECT_THAT(refusal([&] { return reduce(context, "x / 2.0f", two); }), mentions("reduce<op, float>()"));
    EXPECT_THAT(refusal([&] { return reduce(context, Along{{2, 3}, 2}, "x", two); }), mentions("no axis 2"));
    EXPECT_THAT(refusal([&] { return reduce(context, Along{{2, 3}, 1}, "x", two); }), mentions("needs 6"));
    EXPECT_THAT(refusal([&] { return Along{{SIZE_MAX, 2, 2}, 1}.results(); }), mentions("larger than any"));
    EXPECT_THAT(refusal([&] {
                    reduce_into(context, context.allocate<float>(3), Along{{2, 1}, 1}, "x", two);
                }),
                mentions("must hold 2 of float32"));
    EXPECT_THAT(refusal([&] { return DeviceScalar(context.allocate<float>(2)); }), mentions("has 2"));
    EXPECT_THAT(
        refusal([&] { return map(context, "x + y", context.upload(two), DeviceScalar<int>(context)); }),
        mentions("the number y needs a wider type"));
}

class WholeReduceBy : public testing::TestWithParam<std::size_t> {};
INSTANTIATE_TEST_SUITE_P(WholeReduce, WholeReduceBy, testing::Range<std::size_t>(0, 5));

TEST_P(WholeReduceBy, EachOperationAndTypeInBothShapes) {
    const std::array<std::vector<DType>, 5> types_of_op{{
        {dtype_of<float>, dtype_of<double>, dtype_of<std::int8_t>, dtype_of<std::uint32_t>,
         dtype_of<std::uint64_t>},
        {dtype_of<float>, dtype_of<std::uint8_t>, dtype_of<std::int64_t>},
        {dtype_of<float>, dtype_of<std::int16_t>, dtype_of<std::int64_t>},
        {dtype_of<float>, dtype_of<double>, dtype_of<std::uint64_t>},
        {dtype_of<float>, dtype_of<std::uint16_t>, dtype_of<std::int32_t>},
    }};
    for (const DType type : types_of_op[GetParam()]) {
        if (type == dtype_of<double> && !default_device().fp64) continue;
        for (const KernelShape shape : both_shapes)
            check_random(Context(), {static_cast<Reduction>(GetParam()), type, {}, shape}, 30, 18);
    }
}

TEST(WholeReduce, HostArraysLargerThanTheDevice) {
    for (const bool stages : {false, true}) {
        const Context context = small_device(stages);
        for (const KernelShape shape : both_shapes) {
            for (const Reduction op : {Reduction::sum, Reduction::argmin})
                check_pieces(context, {op, dtype_of<float>, {}, shape});
        }
        const std::vector<std::uint8_t> ones(3 * 20'011, 1);
        EXPECT_EQ(reduce(context, Along{{3, 20'011}, 0}, "x * i", ones).back(), 20'010 + 40'021 + 60'032);
    }
}

TEST(WholeReduce, TakesVectorsNamedTypesAndNumbersFromTheDevice) {
    const Context context;
    const std::vector<cl_float2> points{{{3, 4}}, {{5, 12}}, {{0, 1}}};
    EXPECT_EQ((reduce<Reduction::argmax, float>(context, "length(x)", points)), 1);
    const std::vector<std::uint8_t> bytes{1, 2, 4};
    EXPECT_EQ((reduce<Reduction::sum, float>(context, "x / 2", bytes)), 3.5F);
    const DeviceScalar<std::uint8_t> greatest = reduce<Reduction::max>(context, "x", context.upload(bytes));
    EXPECT_EQ(reduce(context, "x - y", bytes, greatest), -5);
    EXPECT_THAT(map(context, "y - x", bytes, greatest), ElementsAre(3, 2, 0));
    const DeviceScalar<float> ratio(context);
    map_into(context, ratio, "x / y", 1, greatest);
    EXPECT_EQ(ratio.download(), 0.25F);
}

}  // namespace
}  // namespace clarion::test
