#pragma once

#include <clarion/context.hpp>
#include <clarion/progress.hpp>

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clarion {

namespace detail {
struct GroupState;
void require_items(std::size_t items, std::size_t per_item, std::size_t available);
}  // namespace detail

/// The most devices in a DeviceGroup.
inline constexpr std::size_t max_group_devices = 64;

/// The items of a shared job that one device takes at one time.
struct Part {
    std::size_t first = 0;
    std::size_t count = 0;
    std::size_t member = 0;  ///< The device's position in DeviceGroup::contexts().
    /// Long work may tell this how much of the part is done. It throws when the job is being stopped.
    Progress progress{};

    /// This part's stretch of an array that holds `per_item` elements for each item of the whole job.
    template <HostArray R>
        requires std::ranges::borrowed_range<R>
    [[nodiscard]] auto of(R&& array, std::size_t per_item = 1) const {
        const std::span whole(std::forward<R>(array));
        detail::require_items(first + count, per_item, whole.size());
        return whole.subspan(first * per_item, count * per_item);
    }
};

/// The options of DeviceGroup::share().
struct ShareOptions {
    /// Speeds are remembered for each `work` in the source, size of job and key. Put here whatever else
    /// changes the cost of an item.
    std::string key{};
    /// Every part starts at a multiple of this.
    std::size_t granularity = 1;
    /// How many items' worth of work each part costs beyond its own, such as a stencil's halo rows.
    std::size_t overhead = 0;
    /// Leaves out the devices for which this is false.
    std::function<bool(const Device&)> accepts{};
    Progress progress{};
    /// Promises that `work` returns only once its commands are done, as after a final read(). A short call is
    /// then spared the microseconds of asking the driver again.
    bool work_waits = false;
};

/// A device that could not be opened, or that failed at a part which others then did.
struct DeviceFailure {
    Device device;
    std::string message;  ///< Names the device and the cause.
};

/// Called on the thread that constructs the group or calls share(), once for each distinct failure.
using FailureHandler = std::function<void(const DeviceFailure&)>;

/// Devices, of any platforms, that share jobs by their measured speed. Keep it between calls: it learns.
///
/// Copies share what was learnt. Every member may be called from any thread.
class DeviceGroup {
public:
    /// Does one part of a job on one device.
    using Work = std::function<void(const Context&, const Part&)>;

    /// Every device if CLARION_DEVICE is "all", else default_device() alone.
    DeviceGroup();
    /// For "all", every available device once, though two platforms list it; else find_device(choice) alone.
    explicit DeviceGroup(std::string_view choice, FailureHandler on_failure = {});
    /// The devices of these contexts.
    explicit DeviceGroup(std::vector<Context> contexts, FailureHandler on_failure = {});

    /// One Context serves wherever a group is asked for.
    template <std::convertible_to<const Context&> One>
    DeviceGroup(One&& context)  // NOLINT(bugprone-forwarding-reference-overload): a group is no Context.
        : DeviceGroup(std::vector<Context>(1, std::forward<One>(context))) {}

    /// The Context of each device.
    [[nodiscard]] const std::vector<Context>& contexts() const noexcept;

    /// Calls `work` on parts that cover the items 0 to `count`, on one host thread for each device in use,
    /// and waits for the devices. A device that does not make the whole call quicker gets no part.
    ///
    /// Where `work` throws an Error, other devices do that part again, so it must not have spoilt its input.
    /// If every device refuses with an ArgumentError or a BuildError, the first is thrown as it is; if all
    /// fail otherwise, an Error gives each one's cause. Any other exception stops the job and passes through.
    void share(std::size_t count, const Work& work, const ShareOptions& options = {}) const;

    /// The same devices, which cut every job in these proportions, one for each context, and measure nothing.
    [[nodiscard]] DeviceGroup with_shares(std::vector<double> shares) const;

    /// What the FailureHandler was told, or would have been: the latest 100, oldest first.
    [[nodiscard]] std::vector<DeviceFailure> failures() const;

private:
    std::shared_ptr<detail::GroupState> state_;
    std::vector<double> shares_;
};

}  // namespace clarion
