#pragma once

#include "checks/order/footprint.hpp"
#include "instrumented/launch.hpp"

namespace clarion::checks::order {

/// A buffer, an image or SVM that a launch may touch.
struct Argument {
    std::size_t position = 0;
    Layout layout;
    ArgumentUse use;
    Footprint footprint;  ///< Once the launch has ended.
};

/// The device's bitmaps for one launch. Its functions throw instrumented::Uncheckable.
class Tracker {
public:
    Tracker(const instrumented::Launch& launch, std::vector<Argument> arguments);
    Tracker(const Tracker&) = delete;
    Tracker& operator=(const Tracker&) = delete;
    ~Tracker();

    [[nodiscard]] cl_mem buffer() const { return buffer_.get(); }

    /// The arguments with their footprints, which are estimates for those that could not be tracked.
    [[nodiscard]] std::vector<Argument> read(const instrumented::Launch& launch) const;

    /// Whether so many are in use that no more should be left waiting for their launches.
    static bool are_too_many();

private:
    std::vector<Argument> arguments_;
    std::size_t word_count_ = 0;
    instrumented::Owned<cl_mem> buffer_;
};

}  // namespace clarion::checks::order
