#pragma once

#include <llvm/ADT/BitVector.h>

#include "rewrite/analysis/layout.hpp"

namespace clarion::checks::uninit {

using rewrite::Run;

/// A set of the bytes of a value, or of a function's variables.
class Bytes {
public:
    Bytes() = default;
    explicit Bytes(Run run) { add(run); }

    void add(Run run) {
        if (run.offset + run.size > bits_.size()) bits_.resize(static_cast<unsigned>(run.offset + run.size));
        bits_.set(within(run.offset), within(run.offset + run.size));
    }

    /// True if any was new.
    bool add(const Bytes& more) {
        const bool is_news = more.bits_.test(bits_);
        bits_ |= more.bits_;
        return is_news;
    }

    void remove(Run run) { bits_.reset(within(run.offset), within(run.offset + run.size)); }

    [[nodiscard]] bool has_any(Run run) const {
        return bits_.find_first_in(within(run.offset), within(run.offset + run.size)) >= 0;
    }

    /// Those that lie in `part`.
    [[nodiscard]] std::vector<Run> runs(Run part = {0, UINT_MAX}) const {
        std::vector<Run> runs;
        for (unsigned at = within(part.offset), end = within(part.offset + part.size); at < end; ++at) {
            if (bits_[at]) rewrite::add_run(runs, {at, 1});
        }
        return runs;
    }

private:
    [[nodiscard]] unsigned within(std::uint64_t offset) const {
        return static_cast<unsigned>(std::min<std::uint64_t>(offset, bits_.size()));
    }

    llvm::BitVector bits_;
};

}  // namespace clarion::checks::uninit
