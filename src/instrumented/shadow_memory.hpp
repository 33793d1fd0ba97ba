#pragma once

#include <atomic>

#include "instrumented/plugin.hpp"
#include "instrumented/shadow_plan.hpp"

namespace clarion::instrumented {

/// The buffers behind launches' shadows. Launches that follow one another in a queue use the same.
class ShadowMemory {
public:
    /// The context's, unless another launch may be using that at the same time. The launch keeps it.
    static std::shared_ptr<ShadowMemory> take(const Launch& launch, const ShadowForm& form, Setup& setup);

    /// Makes room, queues what has to be cleared, and binds the buffers. Throws Uncheckable.
    void lay_out(const ShadowPlan& plan, const ShadowForm& form, const Launch& launch, Setup& setup);

    void drop_buffers();

    /// A launch that could not be queued never says so, since its fills may still be under way.
    void note_end_of_launch() { --launches_; }

    [[nodiscard]] cl_mem log() const { return shadow_.memory.get(); }

private:
    void renew_cells(std::uint64_t size, const Launch& launch, Setup& setup);

    std::atomic<std::size_t> launches_ = 0;
    SizedBuffer shadow_;
    SizedBuffer cells_;
    std::uint64_t used_cells_ = 0;  ///< In bytes, since they were last cleared.
    std::uint32_t generation_ = 0;
};

/// Queues a fill that the launch will wait for. Throws Uncheckable.
void fill_before(const Launch& launch, Setup& setup, cl_mem buffer, std::size_t offset, std::size_t size,
                 unsigned char byte);

}  // namespace clarion::instrumented
