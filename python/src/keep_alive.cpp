#include "keep_alive.hpp"

#include <deque>

namespace clarion::python {

namespace {

struct Kept {
    Event until;
    std::shared_ptr<const void> thing;
};

/// Guarded by the GIL, and never destroyed: a kernel may outlast the interpreter.
std::deque<Kept>& all_kept() {
    static auto* const all = new std::deque<Kept>;
    return *all;
}

}  // namespace

void keep_until(Event event, std::shared_ptr<const void> kept) {
    all_kept().push_back({std::move(event), std::move(kept)});
    drop_finished();
}

void keep_until(Event event, nb::handle kept) {
    keep_until(std::move(event), std::make_shared<nb::object>(nb::borrow(kept)));
}

void drop_finished() {
    std::deque<Kept>& all = all_kept();
    while (!all.empty() && all.front().until.is_done()) {
        // Taken out first, since a destructor may let another thread in.
        const Kept finished = std::move(all.front());
        all.pop_front();
    }
}

}  // namespace clarion::python
