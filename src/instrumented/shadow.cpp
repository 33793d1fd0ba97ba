#include "kernels/shadow.hpp"

#include <algorithm>

#include "instrumented/plugin.hpp"
#include "instrumented/shadow_plan.hpp"
#include "kernels/shadow_layout.hpp"

namespace clarion::instrumented {

namespace {

/// The rest of the device's memory stays the program's.
ShadowRequest request_for(const Launch& launch) {
    const auto memory = [&](cl_device_info which) { return ask_device<cl_ulong>(launch.device, which); };
    ShadowRequest request{
        .aliasing = launch.recipe->aliasing(),
        .room = std::min(memory(CL_DEVICE_MAX_MEM_ALLOC_SIZE), memory(CL_DEVICE_GLOBAL_MEM_SIZE) / 4),
        .compute_units = ask_device<cl_uint>(launch.device, CL_DEVICE_MAX_COMPUTE_UNITS),
        .is_cpu = (ask_device<cl_device_type>(launch.device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0};
    for (std::size_t axis = 0; axis < launch.dimensions; ++axis) {
        const std::size_t side = std::max<std::size_t>(launch.local[axis], 1);
        request.most_groups *= (launch.global[axis] + side - 1) / side;
    }
    return request;
}

SizedBuffer lay_out(const ShadowPlan& plan, Context& context, cl_device_id device) {
    SizedBuffer shadow = context.take_shadow(plan.size);
    std::vector<char> table(plan.head.owners);
    std::memcpy(table.data(), &plan.head, sizeof plan.head);
    std::ranges::copy(std::as_bytes(std::span(plan.views)),
                      reinterpret_cast<std::byte*>(&table[sizeof plan.head]));
    // A write would have to block, which a launch from a callback must not.
    require(driver.clEnqueueCopyBuffer(context.own_queue(device),
                                       context.buffer(table.size(), table.data()).get(), shadow.memory.get(),
                                       0, 0, table.size(), 0, nullptr, nullptr),
            "clEnqueueCopyBuffer");
    context.fill(device, shadow.memory.get(), plan.head.owners, plan.head.groups - plan.head.owners, 0);
    return shadow;
}

std::string mebibytes(std::uint64_t bytes) {
    return fmt::format("{} MiB", (bytes + (1U << 20U) - 1) >> 20U);
}

/// `cells` and `maps` are the plug-ins that asked for each kind of shadow; blank where none did.
void prepare_shadow(Launch& launch, Setup& setup, const Plugin& cells, const Plugin& maps) {
    Context& context = *launch.context;
    ShadowRequest request = request_for(launch);
    request.cell_size = cells.shadow.cell_size;
    request.has_local_maps = maps.shadow.map_for != nullptr && !request.aliasing.writes_opaquely;
    for (int position = 0; position < std::ssize(launch.arguments); ++position) {
        cl_mem map = maps.shadow.map_for != nullptr
                         ? launch.buffers.emplace_back(maps.shadow.map_for(launch, position)).get()
                         : nullptr;
        request.has_map.push_back(map != nullptr);
        setup.bind("map", map, position);
    }

    // Only an attempt shows how much of the device's memory is free.
    constexpr std::uint64_t least_room = 1U << 20U;
    const auto shadow = std::make_shared<SizedBuffer>();
    ShadowPlan plan;
    while (!shadow->memory) {
        plan = plan_shadow(launch, request);
        try {
            *shadow = lay_out(plan, context, launch.device);
        } catch (const Uncheckable&) {
            request.room = std::min(request.room, plan.size) / 2;
            if (request.room < least_room) throw;
        }
    }
    for (const auto& [position, bytes] : plan.left_out) {
        launch.leave_out(cells.subject, launch.opening_for(position) + ")",
                         fmt::format("its shadow would take {}, and a launch has room for {} in all",
                                     mebibytes(bytes), mebibytes(request.room)));
    }
    const auto is_local = [](const ShadowView& view) { return (view.flags & __CLARION_IS_LOCAL) != 0; };
    if (maps.shadow.map_for != nullptr && !request.has_local_maps &&
        std::ranges::any_of(plan.views, is_local))
        launch.leave_out(maps.subject, "local memory",
                         "assembly or a vendor's built-in function may write to it");

    cl_command_queue queue = context.own_queue(launch.device);
    cl_event marker = nullptr;
    require(driver.clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker), "clEnqueueMarkerWithWaitList");
    const std::shared_ptr ready = Owned<cl_event>(marker);
    require(driver.clFlush(queue), "clFlush");
    setup.wait_list.push_back(marker);
    setup.bind("shadow", shadow->memory.get());
    setup.bind("caller", cl_ulong{0});
    setup.runs_alone = true;  // Launches that ran side by side would each need shadow memory.
    launch.when_ended.emplace_back(
        [shadow, ready](const Launch& ended) { ended.context->give_back_shadow(std::move(*shadow)); });
}

}  // namespace

Plugin shadow_plugin(std::span<const Plugin> clients) {
    Plugin cells;
    Plugin maps;
    for (const Plugin& client : clients) {
        if (client.shadow.cell_size != 0) cells = client;
        if (client.shadow.map_for != nullptr) maps = client;
    }
    return {.device_code = std::string(kernels::shadow_layout).append(kernels::shadow),
            .omissions = {{"__CLARION_LACKED_SLOT",
                           {subjects_of(std::array{cells, maps}, [](const Plugin&) { return true; }),
                            "the local memory of some groups is left out, because more ran at once than "
                            "there is room to shadow"}}},
            .prepare = [cells, maps](Launch& launch, Setup& setup) {
                prepare_shadow(launch, setup, cells, maps);
            }};
}

}  // namespace clarion::instrumented
