#pragma once

#include <map>
#include <optional>

#include "tools/profile/log.hpp"
#include "tools/profile/suspicion.hpp"

namespace clarion::tools::profile {

/// Where a transfer lies in its buffer. A rectangle has gaps, and an image's region may be anywhere in it.
struct Footing {
    intercept::Extent extent;
    std::uint64_t layout = 0;  ///< 0 if it covers the whole extent.
};

Footing footing_of(const intercept::MemoryUse& use);

/// The last transfer to or from a part of a buffer.
struct Region {
    Footing footing;
    std::optional<std::uint64_t> sample;
    Index call = 0;
    bool is_upload = false;
    std::uint64_t tick = 0;  ///< A use at this tick or later came after it.
};

/// The transfers of a buffer with its sub-buffers, or of an image. It logs each upload that goes unread. Only
/// the marking of uses needs no lock.
class History {
public:
    /// By a launch, a map or the like, which may read any part.
    void mark_used(bool is_written);
    static void mark_all_used();

    /// Null unless the last transfer there had just that footing.
    Region* region_at(const Footing& footing);

    [[nodiscard]] bool may_have_changed(const Region& region) const;

    void add(Region region);
    void overwrite(const Footing& footing);
    void end();

    Suspicion repeats;

private:
    void log_if_unread(const Region& region) const;

    std::atomic<std::uint64_t> read_ = 0;
    std::atomic<std::uint64_t> written_ = 0;
    std::map<std::size_t, Region> regions_;  ///< By their start; none overlap.
};

}  // namespace clarion::tools::profile
