#include <clarion/context.hpp>

#include "runtime/device/device_choice.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

TEST(Device, AgreesWithTheDriver) {
    ASSERT_FALSE(devices().empty());
    for (const Device& device : devices()) {
        cl_uint units = 0;
        cl_ulong largest = 0;
        clGetDeviceInfo(device.handle, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, nullptr);
        clGetDeviceInfo(device.handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest, nullptr);
        EXPECT_EQ(device.compute_units, units);
        EXPECT_EQ(device.max_allocation, largest);
        EXPECT_EQ(device.name.find('\0'), std::string::npos);
        EXPECT_TRUE(device.has_extension("cl_khr_byte_addressable_store"));
        EXPECT_FALSE(device.has_extension("cl_khr"));
        EXPECT_EQ(find_device(std::to_string(device.index)).handle, device.handle);
        EXPECT_EQ(Device::adopt(device.handle).index, device.index);
    }
    for (const Platform& platform : platforms())
        EXPECT_THAT(platform.version, testing::StartsWith("OpenCL "));
}

TEST(Device, ChoicesFollowTypeIndexAndName) {
    const auto gpu = DeviceType::gpu;
    const std::vector<Device> machine{
        {.index = 0,
         .type = DeviceType::cpu,
         .name = "Small CPU",
         .available = true,
         .clock_mhz = 3000,
         .compute_units = 256},
        {.index = 1,
         .type = gpu,
         .name = "Iris",
         .available = true,
         .shares_host_memory = true,
         .clock_mhz = 1400,
         .compute_units = 96},
        {.index = 2,
         .type = gpu,
         .name = "RTX 3050",
         .available = true,
         .clock_mhz = 1500,
         .compute_units = 20},
        {.index = 3,
         .type = gpu,
         .name = "RTX 3050",
         .available = true,
         .clock_mhz = 1500,
         .compute_units = 20},
        {.index = 4,
         .type = gpu,
         .name = "RTX 4090",
         .available = false,
         .clock_mhz = 2500,
         .compute_units = 128},
    };
    const std::vector<std::pair<std::string, int>> choices{
        {"", 2},     {"gpu", 2},   {" GPU ", 2}, {"cpu", 0}, {"3", 3},   {"iris", 1},
        {"3050", 2}, {"4090", -1}, {"4", -1},    {"5", -1},  {"-1", -1}, {"99999999999999999999999", -1}};
    for (const auto& [choice, index] : choices) {
        const Device* chosen = detail::choose_device(machine, choice);
        EXPECT_EQ(chosen != nullptr ? static_cast<int>(chosen->index) : -1, index) << choice;
    }
    EXPECT_EQ(detail::choose_device(std::span(machine).first(1), ""), machine.data());
}

TEST(Device, AChoiceThatDoesNotExistListsThoseThatDo) {
    EXPECT_THAT(message_of([] { return Context("abacus"); }),
                mentions("'abacus'", "0: " + devices()[0].name));
}

TEST(Device, ALiteralZeroIsAnIndex) {
    EXPECT_EQ(find_device(0).index, 0);
    EXPECT_EQ(Context(0).device().index, 0);
}

TEST(Context, IsMadeOnceForEachDevice) {
    const Context context;
    EXPECT_EQ(context.handle(), Context().handle());
    EXPECT_EQ(&context.workspace<int>(), &Context().workspace<int>());
    const Context isolated = Context::isolated(context.device());
    EXPECT_NE(context.handle(), isolated.handle());
    EXPECT_NE(&context.workspace<int>(), &isolated.workspace<int>());
}

TEST(Context, ObjectsOutliveAnIsolatedOne) {
    const auto buffer = Context::isolated(default_device()).upload(std::vector{1, 2, 3});
    EXPECT_THAT(buffer.download(), testing::ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace clarion::test
