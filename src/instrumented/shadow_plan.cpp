#include "instrumented/shadow_plan.hpp"

#include <fmt/format.h>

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

std::uint64_t granules_in(std::uint64_t size, std::uint64_t granule) {
    return (size + granule - 1) / granule;
}

std::uint32_t bits_of(std::uint64_t granule) {
    return static_cast<std::uint32_t>(std::countr_zero(granule));
}

struct LocalObject {
    bool is_argument = false;
    std::size_t number = 0;  ///< Its position, or its number among the program's objects.
    std::uint64_t size = 0;
    std::uint64_t granule = 0;
    std::uint64_t first = 0;  ///< Of its granules, among its kernel's.

    [[nodiscard]] std::uint64_t end() const { return first + granules_in(size, granule); }
    [[nodiscard]] std::uint32_t view() const {
        return static_cast<std::uint32_t>(__CLARION_VIEW(first, bits_of(granule), __CLARION_IN_LOCAL));
    }
};

/// Each kernel's variables, in their order.
struct LocalVariables {
    explicit LocalVariables(const rewrite::Recipe& recipe) {
        const std::uint64_t granule = recipe.aliasing().local_granule;
        std::vector<std::uint32_t> all(1);
        std::size_t number = 0;
        for (const rewrite::Unit& unit : recipe.units) {
            for (const rewrite::MemoryObject& object : unit.objects) {
                ++number;
                if (object.kernel.empty()) continue;
                std::vector<LocalObject>& own = of_kernel[object.kernel];
                own.push_back({false, number - 1, object.size, std::min(granule, object.granule),
                               own.empty() ? 0 : own.back().end()});
                all.resize(number);
                all.back() = own.back().view();
            }
        }
        views = fmt::to_string(fmt::join(all, ", "));
    }

    std::map<std::string, std::vector<LocalObject>> of_kernel;
    std::string views;
};

const LocalVariables& local_variables(const Launch& launch) {
    struct Known {
        std::mutex mutex;
        std::map<const rewrite::Recipe*, LocalVariables> variables;
    };
    auto& known = launch.program->state<Known>();
    const std::lock_guard lock(known.mutex);
    return known.variables.try_emplace(launch.recipe, *launch.recipe).first->second;
}

/// The variables come first, so that their places are the same in every launch.
std::vector<LocalObject> local_objects(const Launch& launch) {
    const auto& variables = local_variables(launch).of_kernel;
    const auto own = variables.find(launch.kernel);
    std::vector<LocalObject> found = own != variables.end() ? own->second : std::vector<LocalObject>();
    const std::uint64_t granule = launch.recipe->aliasing().local_granule;
    for (std::size_t position = 0; position < launch.arguments.size(); ++position) {
        const intercept::KernelArgument& argument = launch.arguments[position];
        if (argument.form != intercept::KernelArgument::Form::local_memory) continue;
        found.push_back({true, position, argument.local_size,
                         std::min(granule, launch.facts->arguments[position].granule),
                         found.empty() ? 0 : found.back().end()});
    }
    return found;
}

/// Whether local memory can hold its own shadow too. The driver aligns each object, and may keep a little.
bool has_local_room(const Launch& launch, std::uint64_t bytes_per_granule) {
    constexpr std::uint64_t drivers_own = 1024;
    std::uint64_t end = drivers_own;
    for (const LocalObject& object : local_objects(launch))
        append(end, object.size + granules_in(object.size, object.granule) * bytes_per_granule);
    return end <= limits_of(launch).local_memory;
}

class ShadowPlanner {
public:
    ShadowPlanner(const Launch& launch, const ShadowForm& form, std::uint64_t room)
        : launch_(launch), form_(form), room_(room) {}

    ShadowPlan plan() {
        __clarion_shadow_places& places = plan_.places;
        plan_.views.resize(launch_.arguments.size());
        add_local_objects();

        const std::uint64_t records =
            launch_.facts->works_in_groups ? most_groups(launch_) * sizeof(__clarion_group) : 0;
        const std::uint64_t slots = std::uint64_t{plan_.outline.slot_count} * plan_.outline.local_size;
        append(plan_.size, std::max(form_.log_size, log_head_size));
        places.owners = append(plan_.size, plan_.outline.slot_count * sizeof(std::uint32_t));
        const std::uint64_t cells = add_buffers_cells(plan_.size + records + slots);
        const bool are_compact = form_.global_cell_size == compact_cell_size;
        plan_.compact_cells = are_compact ? cells : 0;
        places.wide_cells = append(plan_.size, are_compact ? 0 : cells);
        places.groups = append(plan_.size, records);
        places.slots = append(plan_.size, slots);
        return std::move(plan_);
    }

private:
    void add_local_objects() {
        __clarion_shadow_outline& outline = plan_.outline;
        std::uint64_t bytes = 0;
        for (const LocalObject& object : local_objects(launch_)) {
            bytes += object.size;
            outline.local_granules = static_cast<std::uint32_t>(object.end());
            if (object.is_argument) {
                plan_.views[object.number] = object.view();
                continue;
            }
            if (outline.variables == 0) outline.first_variable = static_cast<std::uint32_t>(object.number);
            outline.variables = static_cast<std::uint32_t>(object.number + 1) - outline.first_variable;
        }
        std::uint64_t size = 0;
        append(size, outline.local_granules * form_.local_cell_size);
        outline.local_map =
            static_cast<std::uint32_t>(append(size, form_.has_local_maps ? outline.local_granules : 0));
        outline.local_size = static_cast<std::uint32_t>(size);
        if (form_.uses_slots && size != 0) add_slots(bytes);
    }

    void add_slots(std::uint64_t local_bytes) {
        const DeviceLimits& limits = limits_of(launch_);
        const std::uint64_t resident =
            limits.is_cpu ? 2 : std::min(most_resident_groups, most_resident_local_memory / local_bytes + 1);
        plan_.outline.slot_count = static_cast<std::uint32_t>(std::min(
            {resident * limits.compute_units, most_groups(launch_), room_ / 2 / plan_.outline.local_size}));
        plan_.outline.slot_step =
            limits.is_cpu ? 0 : 1;  // A CPU's few groups keep the same slots in its caches.
    }

    /// Memory that no argument can write needs no cells.
    [[nodiscard]] std::vector<Storage> written_storage() const {
        std::map<const void*, Storage> found;
        for (std::size_t position = 0; position < launch_.arguments.size(); ++position) {
            const Region region(launch_.arguments[position]);
            const rewrite::MemoryObject& object = launch_.facts->arguments[position];
            if (region.storage == nullptr || !launch_.facts->signature[position].is_pointer()) continue;
            Storage& storage =
                found.try_emplace(region.storage, Storage{.granule = aliasing_.global_granule}).first->second;
            storage.positions.push_back(position);
            storage.begin = std::min<std::uint64_t>(storage.begin, region.storage_offset);
            storage.end = std::max<std::uint64_t>(storage.end, region.storage_offset + region.size);
            storage.granule = std::min(storage.granule, object.granule);
            storage.may_be_written |= !region.is_read_only && (!object.is_const || aliasing_.drops_const);
        }
        std::vector<Storage> written;
        for (auto& [handle, storage] : found) {
            if (storage.may_be_written) written.push_back(std::move(storage));
        }
        return written;
    }

    /// Gives their bytes. The smallest come first, so that a lack of room costs the fewest.
    std::uint64_t add_buffers_cells(std::uint64_t reserved) {
        if (form_.global_cell_size == 0) return 0;
        const auto cells_of = [](const Storage& each) {
            return granules_in(each.end - each.begin, each.granule);
        };
        std::vector<Storage> written = written_storage();
        std::ranges::sort(written, {}, [&](const Storage& each) {
            return std::pair(cells_of(each), each.positions.front());
        });
        std::uint64_t count = 0;
        for (const Storage& storage : written) {
            constexpr std::uint64_t alignments = 512;
            if ((count + cells_of(storage)) * form_.global_cell_size + reserved + alignments > room_) {
                plan_.left_out.emplace_back(storage.positions.front(),
                                            cells_of(storage) * form_.global_cell_size);
                continue;
            }
            for (const std::size_t position : storage.positions) {
                const std::uint64_t offset =
                    Region(launch_.arguments[position]).storage_offset - storage.begin;
                plan_.views[position] = __CLARION_VIEW(count + offset / storage.granule,
                                                       bits_of(storage.granule), __CLARION_IN_GLOBAL);
            }
            count += cells_of(storage);
        }
        return count * form_.global_cell_size;
    }

    const Launch& launch_;
    const ShadowForm& form_;
    std::uint64_t room_;
    rewrite::Aliasing aliasing_ = launch_.recipe->aliasing();
    ShadowPlan plan_;
};

}  // namespace

ShadowForm choose_form(const Launch& launch, const std::optional<CellRequest>& cells, bool wants_maps) {
    ShadowForm form{.has_local_maps = wants_maps && !launch.recipe->aliasing().writes_opaquely};
    // A program with variables has one build for all its launches.
    form.uses_slots =
        std::ranges::any_of(launch.recipe->units, &rewrite::Unit::has_variables) ||
        (cells && !cells->are_local_compact) ||
        !has_local_room(launch, (cells ? compact_cell_size : 0) + (form.has_local_maps ? 1 : 0));
    if (!cells) return form;
    form.global_cell_size = cells->are_global_compact ? compact_cell_size : wide_cell_size;
    form.local_cell_size = form.uses_slots ? wide_cell_size : compact_cell_size;
    form.log_size = cells->log_size;
    return form;
}

const std::string& local_views_of(const Launch& launch) {
    return local_variables(launch).views;
}

ShadowPlan plan_shadow(const Launch& launch, const ShadowForm& form, std::uint64_t room) {
    return ShadowPlanner(launch, form, room).plan();
}

}  // namespace clarion::instrumented
