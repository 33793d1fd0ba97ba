#include "kernels/shadow.hpp"

#include <algorithm>

#include "instrumented/shadow_memory.hpp"
#include "kernels/shadow_layout.hpp"

namespace clarion::instrumented {

namespace {

std::string mebibytes(std::uint64_t bytes) {
    return fmt::format("{} MiB", (bytes + (1U << 20U) - 1) >> 20U);
}

/// Meets the needs of the plug-ins that asked for each kind of shadow.
struct ShadowClients {
    Plugin cells;  ///< Blank where none did.
    Plugin maps;

    [[nodiscard]] ShadowForm form_for(const Launch& launch) const {
        const auto ask = cells.shadow.cells_for;
        return choose_form(launch, ask != nullptr ? std::optional(ask(launch)) : std::nullopt,
                           maps.shadow.map_for != nullptr);
    }

    [[nodiscard]] std::string definitions(const Launch& launch) const {
        const ShadowForm form = form_for(launch);
        return fmt::format(
            "#define __CLARION_COMPACT_CELLS {:d}\n#define __CLARION_USES_SLOTS {:d}\n"
            "#define __CLARION_GROUP_SPACE {}\n#define __CLARION_HAS_LOCAL_MAPS {:d}\n"
            "#define __CLARION_LOCAL_VIEWS {}\n",
            form.global_cell_size == compact_cell_size, form.uses_slots,
            form.uses_slots ? "__global" : "__local", form.has_local_maps, local_views_of(launch));
    }

    /// Gives the bytes from each map's start to its argument's part.
    std::vector<std::uint64_t> bind_maps(Launch& launch, Setup& setup) const {
        const auto map_for = maps.shadow.map_for;
        std::vector<std::uint64_t> starts(launch.arguments.size());
        for (int position = 0; position < std::ssize(launch.arguments); ++position) {
            Owned<cl_mem> map = map_for != nullptr ? map_for(launch, setup, position) : nullptr;
            setup.bind("map", map.get(), position);
            if (!map) continue;
            launch.buffers.push_back(std::move(map));
            starts[position] = Region(launch.arguments[position]).storage_offset / bytes_per_map_byte;
        }
        return starts;
    }

    void note_omissions(Launch& launch, const ShadowPlan& plan, const ShadowForm& form,
                        std::uint64_t room) const {
        for (const auto& [position, bytes] : plan.left_out) {
            launch.leave_out(cells.subject, launch.opening_for(position) + ")",
                             fmt::format("its shadow would take {}, and a launch has room for {} in all",
                                         mebibytes(bytes), mebibytes(room)));
        }
        if (maps.shadow.map_for != nullptr && !form.has_local_maps && plan.outline.local_granules != 0)
            launch.leave_out(maps.subject, "local memory",
                             "assembly or a vendor's built-in function may write to it");
    }

    void prepare(Launch& launch, Setup& setup) const {
        const ShadowForm form = form_for(launch);
        const std::vector<std::uint64_t> map_starts = bind_maps(launch, setup);
        const std::shared_ptr<ShadowMemory> memory = ShadowMemory::take(launch, form, setup);

        // Only an attempt shows how much of the device's memory is free.
        constexpr std::uint64_t least_room = 1U << 20U;
        for (std::uint64_t room = limits_of(launch).shadow_room;;) {
            const ShadowPlan plan = plan_shadow(launch, form, room);
            try {
                memory->lay_out(plan, form, launch, setup);
                for (int position = 0; position < std::ssize(plan.views); ++position)
                    setup.bind("view", cl_ulong2{{plan.views[position], map_starts[position]}}, position);
                note_omissions(launch, plan, form, room);
                break;
            } catch (const Uncheckable&) {
                memory->drop_buffers();
                room = std::min(room, plan.size + plan.compact_cells) / 2;
                if (room < least_room) throw;
            }
        }
        setup.bind("caller", cl_ulong{0});

        const bool has_log = form.log_size != 0;
        setup.runs_alone |= has_log;
        launch.when_ended.emplace_back(
            [memory, read = has_log ? cells.shadow.read_log : nullptr](Launch& ended) {
                if (read != nullptr) read(ended, memory->log());
                memory->note_end_of_launch();
            });
    }
};

}  // namespace

Plugin shadow_plugin(std::span<const Plugin> clients) {
    const auto asked = std::make_shared<ShadowClients>();
    for (const Plugin& client : clients) {
        if (client.shadow.cells_for != nullptr) asked->cells = client;
        if (client.shadow.map_for != nullptr) asked->maps = client;
    }
    const std::string_view members = asked->cells.shadow.item_members;
    return {
        .device_code = fmt::format("{}{}{}", members.empty() ? "#define __CLARION_ITEM_MEMBERS\n" : members,
                                   kernels::shadow_layout, kernels::shadow),
        .omissions = {{"__CLARION_LACKED_SLOT",
                       {subjects_of(std::array{asked->cells, asked->maps},
                                    [](const Plugin&) { return true; }),
                        "the local memory of some groups is left out, because more ran at once than "
                        "there is room to shadow"}}},
        .definitions = [asked](const Launch& launch, bool) { return asked->definitions(launch); },
        .prepare = [asked](Launch& launch, Setup& setup) { asked->prepare(launch, setup); }};
}

}  // namespace clarion::instrumented
