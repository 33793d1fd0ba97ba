#include "instrumented/shadow_memory.hpp"

#include <algorithm>

namespace clarion::instrumented {

namespace {

constexpr std::uint32_t last_generation = (1U << (64 - __CLARION_GENERATION_SHIFT)) - 1;

struct SharedShadow {
    std::mutex mutex;
    std::shared_ptr<ShadowMemory> memory;
    cl_command_queue queue = nullptr;  ///< Of its latest launch, unless that has a log to be read.
    /// Alive while a thread is between taking the memory and queueing its launch, which another could
    /// overtake.
    std::weak_ptr<void> claim;
};

/// False if it was large enough.
bool grow(SizedBuffer& buffer, std::uint64_t size, const Context& context) {
    if (buffer.size >= size) return false;
    buffer = {};
    buffer = {context.buffer(size), size};
    return true;
}

}  // namespace

std::shared_ptr<ShadowMemory> ShadowMemory::take(const Launch& launch, const ShadowForm& form, Setup& setup) {
    auto& shared = launch.context->state<SharedShadow>();
    const std::lock_guard lock(shared.mutex);
    const bool follows = launch.is_in_order && launch.queue == shared.queue && shared.claim.expired();
    if (!shared.memory) {
        shared.memory = std::make_shared<ShadowMemory>();
    } else if (shared.memory->launches_ > 0 && !follows) {
        shared.memory = std::make_shared<ShadowMemory>();
        setup.runs_alone = true;  // Or else launches would pile up, each with memory of its own.
    }
    shared.queue = form.log_size == 0 ? launch.queue : nullptr;
    shared.claim = setup.held.emplace_back(std::make_shared<bool>());
    ++shared.memory->launches_;
    return shared.memory;
}

void ShadowMemory::lay_out(const ShadowPlan& plan, const ShadowForm& form, const Launch& launch,
                           Setup& setup) {
    const auto clear = [&](std::uint64_t begin, std::uint64_t end) {
        if (begin < end) fill_before(launch, setup, shadow_.memory.get(), begin, end - begin, 0);
    };
    // A driver may find out only at the first command that it lacks the memory.
    const bool is_new = grow(shadow_, plan.size, *launch.context);
    if (is_new || form.log_size != 0) clear(0, log_head_size);
    clear(plan.places.owners, plan.places.groups);
    if (plan.compact_cells != 0) renew_cells(plan.compact_cells, launch, setup);

    setup.bind("places", plan.places);
    setup.bind("outline", plan.outline);
    setup.bind("shadow", shadow_.memory.get());
    setup.bind("cells", cells_.memory.get());
    setup.bind("generation", generation_);
    if (form.uses_slots) return setup.bind("local_shadow", cl_mem{});
    setup.bindings.push_back({.name = "local_shadow",
                              .pointer = rewrite::HiddenParameter::no_pointer,
                              .size = std::max<std::size_t>(plan.outline.local_size, sizeof(cl_uint)),
                              .is_local_memory = true});
}

void ShadowMemory::drop_buffers() {
    shadow_ = {};
    cells_ = {};
}

void ShadowMemory::renew_cells(std::uint64_t size, const Launch& launch, Setup& setup) {
    if (grow(cells_, size, *launch.context)) {
        used_cells_ = size;
        generation_ = last_generation;
    }
    if (generation_ == last_generation) {
        fill_before(launch, setup, cells_.memory.get(), 0, used_cells_, 0);
        used_cells_ = generation_ = 0;
    }
    used_cells_ = std::max(used_cells_, size);
    ++generation_;
}

void fill_before(const Launch& launch, Setup& setup, cl_mem buffer, std::size_t offset, std::size_t size,
                 unsigned char byte) {
    cl_event event = nullptr;
    queue_fill(launch.queue, buffer, offset, size, byte, launch.is_in_order ? nullptr : &event);
    if (event == nullptr) return;
    setup.held.emplace_back(Owned<cl_event>(event));
    setup.wait_list.push_back(event);
}

}  // namespace clarion::instrumented
