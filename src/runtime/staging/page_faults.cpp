#include "runtime/staging/page_faults.hpp"

#include <algorithm>

#include "base/system/memory.hpp"
#include "runtime/staging/memory_hints.hpp"

namespace clarion::detail {

void PageFaults::start_through(std::size_t piece) {
    for (; started_ <= std::min(piece, job_.pieces - 1); ++started_) {
        for (const Flow& output : job_.outputs) {
            const std::span pages = whole_huge_pages(output.destination);
            const std::size_t count = pages.size() / huge_page_bytes;
            const auto end_of = [&](std::size_t pieces) {
                return (count * pieces + job_.pieces - 1) / job_.pieces;
            };
            const std::size_t first = end_of(started_);
            batches_.emplace_back(started_, end_of(started_ + 1) - first, [pages, first](std::size_t page) {
                // One byte, since without huge pages the copies do as well at faulting in the rest.
                base::populate(pages.subspan((first + page) * huge_page_bytes, 1));
            });
        }
    }
}

bool PageFaults::are_done_through(std::size_t piece) {
    for (; !batches_.empty() && batches_.front().piece <= piece; batches_.pop_front()) {
        if (batches_.front().tasks.is_done()) continue;
        batches_.front().tasks.help();
        return false;
    }
    return true;
}

}  // namespace clarion::detail
