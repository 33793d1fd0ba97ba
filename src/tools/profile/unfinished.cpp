#include "tools/profile/unfinished.hpp"

#include <map>
#include <mutex>

#include "intercept/per_process.hpp"

namespace clarion::tools::profile::unfinished {

namespace {

struct Arrival {
    std::size_t size = 0;
    cl_context context = nullptr;
    Index call = 0;
    std::uint64_t callbacks = 0;
    std::uint64_t waits = 0;
};

struct Arrivals {
    std::mutex mutex;
    std::map<std::uintptr_t, Arrival> by_start;
    std::atomic<std::uint64_t> callbacks = 0;
    std::atomic<std::uint64_t> waits = 0;
};

}  // namespace

void add(const Transfer& download) {
    Arrivals& all = intercept::per_process<Arrivals>();
    const std::lock_guard lock(all.mutex);
    all.by_start[download.span.begin] = {download.span.size(), download.memory->context, download.call,
                                         all.callbacks, all.waits};
}

bool remove(const Transfer& download) {
    Arrivals& all = intercept::per_process<Arrivals>();
    const std::lock_guard lock(all.mutex);
    const auto found = all.by_start.find(download.span.begin);
    return found != all.by_start.end() && found->second.call == download.call &&
           all.by_start.extract(found).mapped().callbacks == all.callbacks;
}

std::optional<Index> under(const Transfer& upload) {
    Arrivals& all = intercept::per_process<Arrivals>();
    const std::lock_guard lock(all.mutex);
    const auto after = all.by_start.lower_bound(upload.span.begin + upload.span.size());
    if (after == all.by_start.begin()) return std::nullopt;
    const auto& [start, download] = *std::prev(after);
    if (start + download.size <= upload.span.begin) return std::nullopt;
    const bool is_same = start == upload.span.begin && download.size == upload.span.size() &&
                         download.context == upload.memory->context && download.callbacks == all.callbacks &&
                         download.waits == all.waits;
    return is_same ? download.call : none;
}

void host_waited() {
    ++intercept::per_process<Arrivals>().waits;
}

void callback_began() {
    ++intercept::per_process<Arrivals>().callbacks;
}

}  // namespace clarion::tools::profile::unfinished
