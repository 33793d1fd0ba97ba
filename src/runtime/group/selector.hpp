#pragma once

#include <array>
#include <map>

#include "runtime/group/dispatcher.hpp"

namespace clarion::detail::scheduling {

/// Chooses the devices for each call of one kind and size of job. It compares the times of whole calls, since
/// only those show what devices take from one another.
///
/// Calls go in rounds of up to 16 on one set of devices: the fastest set so far, or another on trial. With a
/// GPU and a CPU, the first rounds are the GPU, both and the CPU; the winner then keeps the job, and the
/// losers are tried again now and then. Like the Dispatcher, this touches no device and no clock.
class Selector {
public:
    /// `members` come in order of their likely speed.
    Selector(std::vector<Member> members, const Workload& workload);

    /// The set for the next call.
    [[nodiscard]] DeviceSet current() const { return current_; }

    /// Whether that is one device which has won the job, so that the call needs no Dispatcher.
    [[nodiscard]] bool is_settled_on_one() const;

    /// All members, fastest first, with their roles in a call on `set`.
    [[nodiscard]] std::vector<Member> members_for(DeviceSet set) const;

    /// From a call on `set` that completed, with a Dispatcher or without.
    void record(DeviceSet set, const Dispatcher& dispatcher, double seconds);
    void record(DeviceSet set, const Workload& workload, double seconds);

private:
    /// A set's latest typical calls.
    struct History {
        std::array<double, 16> seconds_per_item{};
        std::size_t calls = 0;
        double retry_at = 0;  // In seconds_spent_.

        [[nodiscard]] double mean() const;
    };

    [[nodiscard]] double round_loss(const Workload& workload);
    void start_round(const Workload& workload);
    [[nodiscard]] std::vector<DeviceSet> candidates(const Workload& workload) const;

    std::vector<Member> members_;
    std::map<DeviceSet, History> histories_;
    DeviceSet failed_ = 0;
    DeviceSet best_ = 0;  // None until the first call is over.
    DeviceSet current_ = 0;
    double best_seconds_ = 0;  // For a call, as known when this round began.
    std::size_t round_calls_ = 0;
    double seconds_spent_ = 0;
};

}  // namespace clarion::detail::scheduling
