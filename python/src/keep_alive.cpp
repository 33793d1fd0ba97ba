#include "keep_alive.hpp"

#include <clarion/error.hpp>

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

bool is_unused(const Kept& kept) {
    try {
        return kept.until.is_done();
    } catch (const Error&) {
        return true;  // Its queue has failed, which is not for a call on some other queue to report.
    }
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
    while (!all.empty() && is_unused(all.front())) {
        // Taken out first, since a destructor may let another thread in.
        const Kept finished = std::move(all.front());
        all.pop_front();
    }
}

}  // namespace clarion::python
