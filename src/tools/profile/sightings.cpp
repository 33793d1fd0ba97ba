#include "tools/profile/sightings.hpp"

#include <mutex>
#include <unordered_map>

#include "intercept/per_process.hpp"

namespace clarion::tools::profile::sightings {

using channel::profile::Wasted;

namespace {

constexpr std::size_t most_sightings = 4096;

/// Of a site: whether the bytes that it moves are seen again.
struct Returns {
    Suspicion suspicion;
    bool was_seen = false;
    bool wants_hash = false;  ///< Of its next transfer, since an earlier one seemed to come again.
};

struct Sighting {
    Returns* returns = nullptr;
    Index call = 0;
    std::optional<std::uint64_t> hash;
    std::weak_ptr<intercept::Memory> first_target;  ///< Of an upload.
};

struct Sightings {
    std::mutex mutex;  ///< Guards each Returns too.
    std::unordered_map<std::uint64_t, Sighting> by_key;
};

/// Bytes that could be met twice by chance also have to be at the same address. `sender` is null for a
/// download.
std::uint64_t key_of(const Transfer& transfer, const Sample& sample, const Site* sender) {
    const std::uint64_t owner = mix(intercept::to_word(transfer.memory->context), intercept::to_word(sender));
    return mix(mix(sample.hash, owner), sample.is_distinctive ? 0 : transfer.span.begin);
}

/// It is of use only with a second hash.
bool may_hash(const Transfer& transfer, bool is_suspect) {
    return intercept::per_process<Allowance>().take(2 * bytes_in(transfer.span), is_suspect);
}

std::optional<std::uint64_t> hash_unlocked(std::unique_lock<std::mutex>& lock, const Transfer& transfer,
                                           Validity validity) {
    lock.unlock();
    const std::optional<std::uint64_t> hash = hash_of(transfer.span, validity);
    lock.lock();
    return hash;
}

void keep(Sightings& all, std::uint64_t key, Sighting sighting) {
    if (all.by_key.size() >= most_sightings) all.by_key.clear();
    all.by_key[key] = std::move(sighting);
}

std::optional<Wasted> judge(std::unique_lock<std::mutex>& lock, const Transfer& upload,
                            const Sighting& earlier, Wasted::Why why) {
    Suspicion& suspicion = earlier.returns->suspicion;
    if (earlier.hash) suspicion.compared(hash_unlocked(lock, upload, Validity::sure) == earlier.hash);
    const std::optional<Wasted> wasted = suspicion.add({why, upload.call, earlier.call});
    earlier.returns->wants_hash = suspicion.wants_comparison();
    return wasted;
}

}  // namespace

void add_download(const Transfer& download, const Sample& sample, Validity validity) {
    // The host may look at a flag or a count, and choose to leave it.
    if (sample.is_whole && !sample.is_distinctive) return;
    Sightings& all = intercept::per_process<Sightings>();
    Sighting sighting{&download.site->state<Returns>(), download.call};
    std::unique_lock lock(all.mutex);
    const bool is_suspect = std::exchange(sighting.returns->wants_hash, false);
    const bool is_first = !std::exchange(sighting.returns->was_seen, true);
    if ((is_first || is_suspect) && may_hash(download, is_suspect))
        sighting.hash = hash_unlocked(lock, download, validity);
    keep(all, key_of(download, sample, nullptr), std::move(sighting));
}

std::optional<Wasted> add_upload(const Transfer& upload, const Sample& sample) {
    Sightings& all = intercept::per_process<Sightings>();
    std::unique_lock lock(all.mutex);
    if (const auto download = all.by_key.extract(key_of(upload, sample, nullptr)))
        return judge(lock, upload, download.mapped(), Wasted::Why::round_trip);
    if (!sample.is_distinctive) return std::nullopt;

    const std::uint64_t key = key_of(upload, sample, upload.site);
    Sighting sighting{&upload.site->state<Returns>(), upload.call, std::nullopt, upload.memory};
    std::optional<Wasted> wasted;
    if (const auto earlier = all.by_key.extract(key)) {
        // While the first buffer lives, the program may be giving several the same start.
        sighting.first_target = earlier.mapped().first_target;
        if (const auto first = sighting.first_target.lock(); !first || !first->alive) {
            wasted = judge(lock, upload, earlier.mapped(), Wasted::Why::resent);
            if (sighting.returns->wants_hash && may_hash(upload, true))
                sighting.hash = hash_unlocked(lock, upload, Validity::sure);
        }
    }
    keep(all, key, std::move(sighting));
    return wasted;
}

}  // namespace clarion::tools::profile::sightings
