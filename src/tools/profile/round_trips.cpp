#include "tools/profile/round_trips.hpp"

#include <mutex>
#include <unordered_map>
#include <utility>

#include "tools/profile/per_process.hpp"
#include "tools/profile/suspicion.hpp"

namespace clarion::tools::profile::round_trips {

using intercept::HostSpan;

namespace {

constexpr std::size_t most_downloads = 4096;

/// Of a site that downloads.
struct Returns {
    Suspicion suspicion;
    bool was_seen = false;
    bool wants_hash = false;  ///< Of its next download, since an earlier one seemed to come back.
};

struct Taken {
    Returns* returns = nullptr;
    Index call = 0;
    std::optional<std::uint64_t> hash;
};

struct Downloads {
    std::mutex mutex;  ///< Guards each Returns too.
    std::unordered_map<std::uint64_t, Taken> by_key;
};

/// Bytes that could be met twice by chance also have to come from the same address.
std::uint64_t key_of(const HostSpan& span, const Sample& sample, cl_context context) {
    return mix(mix(sample.hash, intercept::to_word(context)), sample.is_distinctive ? 0 : span.begin);
}

}  // namespace

void add_download(const HostSpan& span, const Sample& sample, Validity validity, cl_context context,
                  const Site& site, Index call) {
    Downloads& downloads = per_process<Downloads>();
    Taken taken{&site.state<Returns>(), call};
    std::unique_lock lock(downloads.mutex);
    const bool is_suspect = std::exchange(taken.returns->wants_hash, false);
    const bool is_first = !std::exchange(taken.returns->was_seen, true);
    if (!sample.is_whole && (is_first || is_suspect) &&
        per_process<Allowance>().take(bytes_in(span), is_suspect)) {
        lock.unlock();
        taken.hash = hash_of(span, validity);
        lock.lock();
    }
    if (downloads.by_key.size() >= most_downloads) downloads.by_key.clear();
    downloads.by_key[key_of(span, sample, context)] = taken;
}

Index download_of(const HostSpan& upload, const Sample& sample, cl_context context) {
    Downloads& downloads = per_process<Downloads>();
    std::unique_lock lock(downloads.mutex);
    const auto found = downloads.by_key.extract(key_of(upload, sample, context));
    if (!found) return none;
    const Taken& taken = found.mapped();
    // The host may have looked at a flag or a count, and chosen to leave it.
    if (sample.is_whole) return sample.is_distinctive ? taken.call : none;
    Suspicion& suspicion = taken.returns->suspicion;
    if (taken.hash) {
        lock.unlock();
        const bool is_equal = hash_of(upload) == taken.hash;
        lock.lock();
        suspicion.compared(is_equal);
    }
    suspicion.add_suspect();
    taken.returns->wants_hash = suspicion.wants_comparison();
    return suspicion.is_confirmed() ? taken.call : none;
}

}  // namespace clarion::tools::profile::round_trips
