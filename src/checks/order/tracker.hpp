#pragma once

#include "checks/order/footprint.hpp"
#include "checks/order/zeroed_words.hpp"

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

    [[nodiscard]] cl_mem buffer() const { return words_->buffer(); }

    /// Gives the arguments their footprints, or estimates for those that could not be tracked. Call it once,
    /// when the launch has ended.
    const std::vector<Argument>& read();

private:
    std::vector<Argument> arguments_;
    std::size_t header_count_;
    std::optional<ZeroedWords> words_;
};

}  // namespace clarion::checks::order
