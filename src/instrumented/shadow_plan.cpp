#include "instrumented/shadow_plan.hpp"

#include <algorithm>
#include <bit>

namespace clarion::check {

namespace {

constexpr std::uint64_t cell_size = 24;
constexpr std::uint64_t group_record_size = 16;

// No GPU's compute unit runs more groups at once than these allow.
constexpr std::uint64_t most_resident_groups = 64;
constexpr std::uint64_t most_resident_local_memory = 256 << 10;

std::uint64_t cells_for(std::uint64_t size, std::uint64_t granule) {
    return (size + granule - 1) / granule * cell_size;
}

/// Gives the old end, and moves it to the next line of a cache.
std::uint64_t append(std::uint64_t& end, std::uint64_t size) {
    constexpr std::uint64_t line = 128;
    return std::exchange(end, (end + size + line - 1) / line * line);
}

/// The arguments that lie in one buffer or allocation. They share cells, since they may overlap.
struct Storage {
    std::vector<std::size_t> positions;
    std::uint64_t begin = UINT64_MAX;
    std::uint64_t end = 0;
    std::uint64_t granule = 0;
    bool may_be_written = false;

    [[nodiscard]] std::uint64_t cell_bytes() const { return cells_for(end - begin, granule); }
};

class ShadowPlanner {
public:
    ShadowPlanner(const Launched& launch, const ShadowRoom& room)
        : launch_(launch), room_(room), liberties_(liberties_of(*launch.recipe)) {}

    ShadowPlan plan(const std::vector<bool>& with_maps) {
        ShadowHead& head = plan_.head;
        add_arguments(with_maps);
        add_variables();
        head.arguments = static_cast<std::uint32_t>(launch_.arguments.size());
        head.views = static_cast<std::uint32_t>(plan_.views.size());
        head.slot_count = count_slots();
        head.slot_step = room_.is_cpu ? 0 : 1;  // A CPU's few groups keep the same slots in its caches.

        const std::uint64_t records =
            launch_.facts->works_in_groups ? room_.most_groups * group_record_size : 0;
        append(plan_.size, sizeof head + std::span(plan_.views).size_bytes());
        head.owners = append(plan_.size, (head.slot_count + 1) * sizeof(std::uint32_t));
        if (launch_.recipe->checks.races) add_buffers_cells(records + head.slot_count * head.slot_size);
        head.groups = append(plan_.size, records);
        head.slots = append(plan_.size, head.slot_count * head.slot_size);

        for (std::size_t index = 0; index < plan_.views.size(); ++index) {
            const std::uint64_t bit = std::uint64_t{1}
                                      << (index < head.arguments ? std::min<std::size_t>(index, 63) : 63);
            if ((plan_.views[index].flags & ShadowView::has_cells) != 0) head.with_cells |= bit;
            if ((plan_.views[index].flags & ShadowView::has_map) != 0) head.with_maps |= bit;
        }
        return std::move(plan_);
    }

private:
    ShadowView local_view(const MemoryObject& object, std::uint64_t size) {
        const std::uint64_t granule = std::min(object.granule, liberties_.local_granule);
        ShadowView view{.size = size,
                        .granule_bits = static_cast<std::uint32_t>(std::countr_zero(granule)),
                        .flags = ShadowView::is_local};
        local_bytes_ += size;
        if (launch_.recipe->checks.races) {
            view.cells = append(plan_.head.slot_size, cells_for(size, granule));
            view.flags |= ShadowView::has_cells;
        }
        if (launch_.recipe->checks.uninit && !liberties_.writes_unseen) {
            view.map = append(plan_.head.slot_size, size);
            view.flags |= ShadowView::has_map;
        }
        return view;
    }

    void add_arguments(const std::vector<bool>& with_maps) {
        for (std::size_t position = 0; position < launch_.arguments.size(); ++position) {
            const Argument& argument = launch_.arguments[position];
            plan_.views.push_back(argument.form == Argument::Form::local_memory
                                      ? local_view(launch_.facts->arguments[position], argument.size)
                                      : ShadowView{.map = argument.storage_offset,
                                                   .size = argument.size,
                                                   .flags = with_maps[position] ? ShadowView::has_map : 0U});
        }
    }

    void add_variables() {
        std::size_t index = launch_.arguments.size();
        for (const Unit& unit : launch_.recipe->units) {
            for (const MemoryObject& object : unit.objects) {
                ++index;
                if (object.kernel != launch_.kernel) continue;
                plan_.views.resize(index);
                plan_.views.back() = local_view(object, object.size);
            }
        }
    }

    [[nodiscard]] std::uint32_t count_slots() const {
        if (plan_.head.slot_size == 0) return 0;
        const std::uint64_t resident =
            room_.is_cpu ? 2 : std::min(most_resident_groups, most_resident_local_memory / local_bytes_ + 1);
        return static_cast<std::uint32_t>(std::min(
            {resident * room_.compute_units, room_.most_groups, room_.bytes / 2 / plan_.head.slot_size}));
    }

    /// Memory that no argument can write has no races.
    [[nodiscard]] std::vector<Storage> written_storage() const {
        std::map<const void*, Storage> found;
        for (std::size_t position = 0; position < launch_.arguments.size(); ++position) {
            const Argument& argument = launch_.arguments[position];
            const MemoryObject& object = launch_.facts->arguments[position];
            if (argument.storage == nullptr || !launch_.facts->signature[position].is_pointer()) continue;
            Storage& storage =
                found.try_emplace(argument.storage, Storage{.granule = liberties_.global_granule})
                    .first->second;
            storage.positions.push_back(position);
            storage.begin = std::min<std::uint64_t>(storage.begin, argument.storage_offset);
            storage.end = std::max<std::uint64_t>(storage.end, argument.storage_offset + argument.size);
            storage.granule = std::min(storage.granule, object.granule);
            storage.may_be_written |= !argument.read_only && (!object.is_const || liberties_.drops_const);
        }
        std::vector<Storage> written;
        for (auto& [handle, storage] : found) {
            if (storage.may_be_written) written.push_back(std::move(storage));
        }
        return written;
    }

    /// The smallest come first, so that a lack of room costs the fewest.
    void add_buffers_cells(std::uint64_t reserved) {
        std::vector<Storage> written = written_storage();
        std::ranges::sort(written, {},
                          [](const Storage& each) { return std::pair(each.cell_bytes(), each.positions); });
        for (const Storage& storage : written) {
            constexpr std::uint64_t alignments = 512;
            if (plan_.size + storage.cell_bytes() + reserved + alignments > room_.bytes) {
                plan_.left_out.emplace_back(storage.positions.front(), storage.cell_bytes());
                continue;
            }
            const std::uint64_t cells = append(plan_.size, storage.cell_bytes());
            for (const std::size_t position : storage.positions) {
                ShadowView& view = plan_.views[position];
                view.cells = cells + cells_for(launch_.arguments[position].storage_offset - storage.begin,
                                               storage.granule);
                view.granule_bits = static_cast<std::uint32_t>(std::countr_zero(storage.granule));
                view.flags |= ShadowView::has_cells;
            }
        }
    }

    const Launched& launch_;
    const ShadowRoom& room_;
    Liberties liberties_;
    ShadowPlan plan_;
    std::uint64_t local_bytes_ = 0;
};

}  // namespace

Liberties liberties_of(const Recipe& recipe) {
    Liberties most;
    for (const Unit& unit : recipe.units) {
        most.global_granule = std::min(most.global_granule, unit.liberties.global_granule);
        most.local_granule = std::min(most.local_granule, unit.liberties.local_granule);
        most.drops_const |= unit.liberties.drops_const;
        most.writes_unseen |= unit.liberties.writes_unseen;
    }
    return most;
}

ShadowPlan plan_shadow(const Launched& launch, const std::vector<bool>& with_maps, const ShadowRoom& room) {
    return ShadowPlanner(launch, room).plan(with_maps);
}

}  // namespace clarion::check
