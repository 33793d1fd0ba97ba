#include "instrumented/shadow_plan.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace clarion::instrumented {

namespace {

// No GPU's compute unit runs more groups at once than these allow.
constexpr std::uint64_t most_resident_groups = 64;
constexpr std::uint64_t most_resident_local_memory = 256 << 10;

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
};

class ShadowPlanner {
public:
    ShadowPlanner(const Launch& launch, const ShadowRequest& request) : launch_(launch), request_(request) {}

    ShadowPlan plan() {
        ShadowHead& head = plan_.head;
        add_arguments();
        add_variables();
        head.arguments = static_cast<std::uint32_t>(launch_.arguments.size());
        head.views = static_cast<std::uint32_t>(plan_.views.size());
        head.slot_count = count_slots();
        head.slot_step = request_.is_cpu ? 0 : 1;  // A CPU's few groups keep the same slots in its caches.

        const std::uint64_t records =
            launch_.facts->works_in_groups ? request_.most_groups * sizeof(__clarion_group) : 0;
        append(plan_.size, sizeof head + std::span(plan_.views).size_bytes());
        head.owners = append(plan_.size, (head.slot_count + 1) * sizeof(std::uint32_t));
        if (request_.cell_size != 0) add_buffers_cells(records + head.slot_count * head.slot_size);
        head.groups = append(plan_.size, records);
        head.slots = append(plan_.size, head.slot_count * head.slot_size);

        for (std::size_t index = 0; index < plan_.views.size(); ++index) {
            const std::uint64_t bit = std::uint64_t{1}
                                      << (index < head.arguments ? std::min<std::size_t>(index, 63) : 63);
            if ((plan_.views[index].flags & __CLARION_HAS_CELLS) != 0) head.with_cells |= bit;
            if ((plan_.views[index].flags & __CLARION_HAS_MAP) != 0) head.with_maps |= bit;
        }
        return std::move(plan_);
    }

private:
    [[nodiscard]] std::uint64_t cells_for(std::uint64_t size, std::uint64_t granule) const {
        return (size + granule - 1) / granule * request_.cell_size;
    }
    [[nodiscard]] std::uint64_t cell_bytes(const Storage& storage) const {
        return cells_for(storage.end - storage.begin, storage.granule);
    }

    ShadowView local_view(const rewrite::MemoryObject& object, std::uint64_t size) {
        const std::uint64_t granule = std::min(object.granule, request_.aliasing.local_granule);
        ShadowView view{.size = size,
                        .granule_bits = static_cast<std::uint32_t>(std::countr_zero(granule)),
                        .flags = __CLARION_IS_LOCAL};
        local_bytes_ += size;
        if (request_.cell_size != 0) {
            view.cells = append(plan_.head.slot_size, cells_for(size, granule));
            view.flags |= __CLARION_HAS_CELLS;
        }
        if (request_.has_local_maps) {
            view.map = append(plan_.head.slot_size, size);
            view.flags |= __CLARION_HAS_MAP;
        }
        return view;
    }

    void add_arguments() {
        for (std::size_t position = 0; position < launch_.arguments.size(); ++position) {
            const Region region(launch_.arguments[position]);
            plan_.views.push_back(
                launch_.arguments[position].form == intercept::KernelArgument::Form::local_memory
                    ? local_view(launch_.facts->arguments[position], region.size)
                    : ShadowView{.map = region.storage_offset,
                                 .size = region.size,
                                 .flags = request_.has_map[position] ? __CLARION_HAS_MAP : 0U});
        }
    }

    void add_variables() {
        std::size_t index = launch_.arguments.size();
        for (const rewrite::Unit& unit : launch_.recipe->units) {
            for (const rewrite::MemoryObject& object : unit.objects) {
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
            request_.is_cpu ? 2
                            : std::min(most_resident_groups, most_resident_local_memory / local_bytes_ + 1);
        return static_cast<std::uint32_t>(std::min({resident * request_.compute_units, request_.most_groups,
                                                    request_.room / 2 / plan_.head.slot_size}));
    }

    /// Memory that no argument can write needs no cells.
    [[nodiscard]] std::vector<Storage> written_storage() const {
        std::map<const void*, Storage> found;
        for (std::size_t position = 0; position < launch_.arguments.size(); ++position) {
            const Region region(launch_.arguments[position]);
            const rewrite::MemoryObject& object = launch_.facts->arguments[position];
            if (region.storage == nullptr || !launch_.facts->signature[position].is_pointer()) continue;
            Storage& storage =
                found.try_emplace(region.storage, Storage{.granule = request_.aliasing.global_granule})
                    .first->second;
            storage.positions.push_back(position);
            storage.begin = std::min<std::uint64_t>(storage.begin, region.storage_offset);
            storage.end = std::max<std::uint64_t>(storage.end, region.storage_offset + region.size);
            storage.granule = std::min(storage.granule, object.granule);
            storage.may_be_written |=
                !region.is_read_only && (!object.is_const || request_.aliasing.drops_const);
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
        std::ranges::sort(
            written, {}, [this](const Storage& each) { return std::pair(cell_bytes(each), each.positions); });
        for (const Storage& storage : written) {
            constexpr std::uint64_t alignments = 512;
            if (plan_.size + cell_bytes(storage) + reserved + alignments > request_.room) {
                plan_.left_out.emplace_back(storage.positions.front(), cell_bytes(storage));
                continue;
            }
            const std::uint64_t cells = append(plan_.size, cell_bytes(storage));
            for (const std::size_t position : storage.positions) {
                ShadowView& view = plan_.views[position];
                view.cells =
                    cells + cells_for(Region(launch_.arguments[position]).storage_offset - storage.begin,
                                      storage.granule);
                view.granule_bits = static_cast<std::uint32_t>(std::countr_zero(storage.granule));
                view.flags |= __CLARION_HAS_CELLS;
            }
        }
    }

    const Launch& launch_;
    const ShadowRequest& request_;
    ShadowPlan plan_;
    std::uint64_t local_bytes_ = 0;
};

}  // namespace

ShadowPlan plan_shadow(const Launch& launch, const ShadowRequest& request) {
    return ShadowPlanner(launch, request).plan();
}

}  // namespace clarion::instrumented
