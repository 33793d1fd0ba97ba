#include "instrumented/shadow.hpp"

#include <cstring>

#include "instrumented/report.hpp"
#include "instrumented/shadow_plan.hpp"
#include "instrumented/written_bytes.hpp"
#include "intercept/query.hpp"

namespace clarion::check {

namespace {

constexpr ShadowChecks only_races{.races = true};
constexpr ShadowChecks only_uninit{.uninit = true};

void leave_out(ShadowChecks checks, Launched& launch, const std::string& what, const std::string& cause) {
    launch.omissions.push_back({name_of(checks), fmt::format("{} is left out, because {}", what, cause)});
}

/// A buffer that cannot be followed through one launch counts as written from then on.
Owned<cl_mem> map_of(std::size_t position, TwinContext& context, const Launch& launch, Launched& launched) {
    const std::shared_ptr<WrittenBytes>& written = launch.arguments[position].written;
    if (!written || written->is_whole()) return nullptr;
    try {
        if (liberties_of(*launched.recipe).writes_unseen)
            throw Uncheckable("assembly or a vendor's built-in function may write to it");
        return written->map_for(context, launch.device);
    } catch (const Uncheckable& cause) {
        written->add_all();
        leave_out(only_uninit, launched, launched.opening_for(position) + ")", cause.what());
        return nullptr;
    }
}

/// The rest of the device's memory stays the program's.
ShadowRoom room_for(const Launch& launch) {
    const auto memory = [&](cl_device_info which) {
        return intercept::ask_device<cl_ulong>(launch.device, which);
    };
    ShadowRoom room{
        .bytes = std::min(memory(CL_DEVICE_MAX_MEM_ALLOC_SIZE), memory(CL_DEVICE_GLOBAL_MEM_SIZE) / 4),
        .compute_units = intercept::ask_device<cl_uint>(launch.device, CL_DEVICE_MAX_COMPUTE_UNITS),
        .is_cpu =
            (intercept::ask_device<cl_device_type>(launch.device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0,
        .most_groups = 1};
    for (cl_uint axis = 0; axis < launch.dimensions; ++axis) {
        const std::size_t side = launch.local != nullptr ? std::max<std::size_t>(launch.local[axis], 1) : 1;
        room.most_groups *= (launch.global[axis] + side - 1) / side;
    }
    return room;
}

SizedBuffer lay_out(const ShadowPlan& plan, TwinContext& context, cl_device_id device) {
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

}  // namespace

Shadow prepare_shadow(TwinContext& context, const Launch& launch, Launched& launched) {
    Shadow shadow;
    std::vector<bool> with_maps;
    for (std::size_t position = 0; position < launch.arguments.size(); ++position)
        with_maps.push_back(shadow.maps.emplace_back(map_of(position, context, launch, launched)) != nullptr);

    // Only an attempt shows how much of the device's memory is free.
    constexpr std::uint64_t least_room = 1U << 20U;
    ShadowRoom room = room_for(launch);
    ShadowPlan plan;
    while (!shadow.buffer.memory) {
        plan = plan_shadow(launched, with_maps, room);
        try {
            shadow.buffer = lay_out(plan, context, launch.device);
        } catch (const Uncheckable&) {
            room.bytes = std::min(room.bytes, plan.size) / 2;
            if (room.bytes < least_room) throw;
        }
    }
    for (const auto& [position, bytes] : plan.left_out) {
        leave_out(only_races, launched, launched.opening_for(position) + ")",
                  fmt::format("its shadow would take {}, and a launch has room for {} in all",
                              mebibytes(bytes), mebibytes(room.bytes)));
    }
    const auto is_local = [](const ShadowView& view) { return (view.flags & ShadowView::is_local) != 0; };
    if (launched.recipe->checks.uninit && liberties_of(*launched.recipe).writes_unseen &&
        std::ranges::any_of(plan.views, is_local))
        leave_out(only_uninit, launched, "local memory",
                  "assembly or a vendor's built-in function may write to it");

    cl_command_queue queue = context.own_queue(launch.device);
    cl_event ready = nullptr;
    require(driver.clEnqueueMarkerWithWaitList(queue, 0, nullptr, &ready), "clEnqueueMarkerWithWaitList");
    shadow.ready.reset(ready);
    require(driver.clFlush(queue), "clFlush");
    return shadow;
}

void add_reported_omissions(Launched& launch, std::uint32_t bits) {
    if ((bits & report::lacked_slot) != 0) {
        leave_out(launch.recipe->checks, launch, "the local memory of some groups",
                  "more ran at once than there is room to shadow");
    }
    if ((bits & report::lost_order) != 0) {
        leave_out(only_races, launch, "the order within some groups",
                  "they passed a sub_group_barrier, or 16,383 barriers");
    }
}

std::string name_of(ShadowChecks checks) {
    if (checks.races && checks.uninit) return "races and uninitialised reads";
    return checks.races ? "races" : "uninitialised reads";
}

}  // namespace clarion::check
