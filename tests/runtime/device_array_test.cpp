#include <clarion/image.hpp>
#include <clarion/map.hpp>

#include <random>

#include "support/support.hpp"

namespace clarion::test {
namespace {

using testing::ElementsAre;

TEST(DType, HasANameInEachLanguage) {
    const auto names = [](DType type) {
        return std::array{type.name(), type.kernel_name(), type.host_name()};
    };
    EXPECT_THAT(names(dtype_of<std::uint16_t>), ElementsAre("uint16", "ushort", "unsigned short"));
    EXPECT_THAT(names(dtype_of<cl_float3>), ElementsAre("float32[4]", "float4", "cl_float4"));
    EXPECT_THAT(names(dtype_of<Region>), ElementsAre("a struct", "", "a struct"));
    EXPECT_EQ(DType::from_kernel_name("int3"), dtype_of<cl_int4>);
    EXPECT_EQ(DType::from_kernel_name("real"), std::nullopt);
}

TEST(Dispatch, GivesTheTypeOfALaneOrOneFromAList) {
    const auto back = []<class T>(T /*zero*/) { return dtype_of<T>; };
    EXPECT_EQ(dispatch(dtype_of<cl_short8>, back), dtype_of<std::int16_t>);
    EXPECT_EQ(dispatch(DType::of(Scalar::float16), back), dtype_of<std::uint16_t>);
    EXPECT_THROW(dispatch(dtype_of<Region>, back), ArgumentError);
    using Reals = TypeList<float, double>;
    EXPECT_EQ(dispatch<Reals>(dtype_of<double>, back), dtype_of<double>);
    EXPECT_THAT(message_of<ArgumentError>([&] { dispatch<Reals>(dtype_of<cl_float2>, back); }),
                mentions("float32 or float64", "float32[2]"));
}

TEST(DeviceArray, SharesItsMemoryWithBuffers) {
    const Context context;
    const Buffer<float> buffer = context.upload(std::array{1.0F, 2.0F, 3.0F, 4.0F});
    const DeviceArray square(DeviceArray(buffer).bytes(), dtype_of<float>, {2, 2});
    EXPECT_THAT(DeviceArray(buffer).shape(), ElementsAre(4));
    square.as<float>().write(std::array{9.0F}, 3);
    EXPECT_THAT(buffer.download(), ElementsAre(1, 2, 3, 9));
}

TEST(DeviceArray, RefusesWhatDoesNotFit) {
    const Context context;
    const DeviceArray array = context.allocate(dtype_of<float>, {2, 3});
    EXPECT_THAT(message_of<ArgumentError>([&] { return array.as<int>(); }), mentions("int32", "float32"));
    EXPECT_THAT(message_of<ArgumentError>([&] { return DeviceArray(array.bytes(), dtype_of<float>, {7}); }),
                mentions("24 bytes", "(7)"));
    EXPECT_THROW(DeviceArray(array.bytes(), dtype_of<cl_float4>, {1}), ArgumentError);
    EXPECT_THROW(array.fill(std::array<std::byte, 2>{}), ArgumentError);
    EXPECT_THROW(static_cast<void>(context.allocate(DType{}, {1})), ArgumentError);
    EXPECT_THAT(message_of<ArgumentError>([&] {
                    return context.allocate(dtype_of<char>, {std::size_t{1} << 32U, std::size_t{1} << 32U});
                }),
                mentions("larger than any memory"));
}

TEST(RunTimeLaunch, KeepsItsArgumentsAndChecksThem) {
    const Context context;
    const Kernel kernel = context
                              .build(R"(kernel void set(global int* x, int value, local int* room) {
        x[get_global_id(0)] = room[get_local_id(0)] = value; })")
                              .kernel("set");
    EXPECT_EQ(kernel.parameters()[0].declared_type(), "global int*");
    EXPECT_EQ(kernel.parameters()[2].space, Parameter::Space::local);
    int value = 5;
    std::vector<Argument> arguments{context.allocate<int>(2), value, Argument::local(dtype_of<int>, 2)};
    value = 6;
    EXPECT_EQ(kernel.launch(Range{2}, arguments, Timed::no).handle(), nullptr);
    EXPECT_THAT(arguments[0].buffer().as<int>().download(), ElementsAre(5, 5));

    arguments[1] = 1.0 * value;
    EXPECT_THAT([&] { kernel.launch(Range{2}, arguments); },
                testing::Throws<WrongArgument>(testing::Property(&WrongArgument::index, 1)));
    EXPECT_THAT(message_of<ArgumentError>([&] { return kernel.argument(3, {}); }), mentions("no argument 3"));
}

TEST(RunTimeMap, RefusesWhatIsNotNumbers) {
    const Context context;
    const Argument array = context.allocate<int>(4);
    for (const std::vector<Argument>& inputs : {std::vector<Argument>(5, array),
                                                {Argument(nullptr)},
                                                {Argument(Local<int>{4})},
                                                {Argument(Region{})}})
        EXPECT_THAT(message_of<ArgumentError>([&] { launch_map(context, array, "1", inputs); }),
                    mentions("up to four inputs"));
    std::array<std::byte, 10> bytes{};
    EXPECT_THAT(message_of<ArgumentError>([&] { launch_map(context, dtype_of<float>, bytes, "1", {}); }),
                mentions("10 bytes"));
    EXPECT_THROW(launch_map(context, 1, "1", {}), ArgumentError);
}

// One program, so that the test compiles once: add_TYPE(x, y) adds y to each element of x.
TEST(RunTimeLaunch, AddsToArraysOfAnyTypeAndShape) {
    const Context context;
    std::vector<std::string> types{"char",  "uchar4", "short2", "ushort", "int",
                                   "uint8", "long",   "ulong2", "float",  "float16"};
    if (context.device().fp64) types.emplace_back("double");
    std::string source =
        "#define ADD(T) kernel void add_##T(global T* x, T y) { x[get_global_id(0)] += y; }\n";
    for (const std::string& type : types) source += "ADD(" + type + ")\n";
    const Program program = context.build(source);

    std::mt19937 random(15);
    for (std::size_t trial = 0; trial < 66; ++trial) {
        const Kernel kernel = program.kernel("add_" + types[trial % types.size()]);
        const DType dtype = kernel.parameters()[0].type;
        ASSERT_EQ(dtype.kernel_name(), types[trial % types.size()]);
        DeviceArray::Shape shape(random() % 4);
        std::size_t count = 1;
        for (std::size_t& size : shape) count *= size = random() % 6;
        const DeviceArray array = context.allocate(dtype, shape);
        ASSERT_EQ(array.size(), count);
        ASSERT_EQ(array.shape(), shape);

        dispatch(dtype, [&]<class T>(T /*zero*/) {
            std::vector<T> expected(count * dtype.lanes());
            std::vector<PlainNumber> added(dtype.lanes());
            for (T& lane : expected) lane = static_cast<T>(random() % 60);
            for (PlainNumber& lane : added) lane = static_cast<std::int64_t>(random() % 60);
            const std::array<Argument, 2> arguments{array, kernel.argument(1, added)};
            const auto added_to = [&](std::size_t i) {
                return static_cast<T>(std::get<std::int64_t>(added[i % added.size()]));
            };

            array.bytes().write(std::as_bytes(std::span(expected)));
            kernel.launch(Range{count}.in_groups_of(1), arguments);
            for (std::size_t i = 0; i < expected.size(); ++i)
                expected[i] = static_cast<T>(expected[i] + added_to(i));
            EXPECT_EQ(array.bytes().as<T>().download(), expected) << trial;

            array.fill(arguments[1].value());
            for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = added_to(i);
            EXPECT_EQ(array.bytes().as<T>().download(), expected) << trial;
        });
    }
}

}  // namespace
}  // namespace clarion::test
