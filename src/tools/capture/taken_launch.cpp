#include "tools/capture/taken_launch.hpp"

#include <fmt/core.h>
#include <clarion/error.hpp>

#include "captured/writer.hpp"
#include "channel/environment.hpp"
#include "channel/event_log.hpp"
#include "channel/journal.hpp"
#include "intercept/per_process.hpp"

namespace clarion::tools::capture {

using namespace intercept;

namespace {

struct Destination {
    const std::string folder = base::environment(channel::variable::capture_folder);
    const std::uint64_t limit =
        base::whole_text_as<std::uint64_t>(base::environment(channel::variable::capture_limit)).value_or(0);
    std::atomic<std::uint64_t> bytes_waiting = 0;  ///< Of launches that are not yet stored.
};

Destination& destination() {
    return per_process<Destination>();
}

/// Adds to a total of all processes, and gives it.
std::uint64_t add_up(std::string_view name, std::uint64_t amount) {
    auto* total = channel::journal::shared_counter(name);
    if (total == nullptr) throw Error("the journal is full");
    return *total += amount;
}

[[noreturn]] void stop_at_limit() {
    const double kibibytes = static_cast<double>(destination().limit) / 1024;
    const bool is_small = kibibytes < 1024;
    throw Error(fmt::format("the capture would outgrow its limit of {:g} {}; --max-size sets another",
                            is_small ? kibibytes : kibibytes / 1024, is_small ? "KiB" : "MiB"));
}

void count_stored(std::uint64_t bytes) {
    if (add_up("stored", bytes) > destination().limit) stop_at_limit();
}

void count_described(std::uint64_t bytes) {
    if (add_up("described", bytes) > captured::max_manifest_bytes)
        throw Error(fmt::format("the manifest would outgrow its limit of {} MiB",
                                captured::max_manifest_bytes >> 20U));
}

void check_ended_well(const Snapshot& snapshot) {
    if (const cl_int status = snapshot.status(); status != CL_COMPLETE)
        throw Error(fmt::format("it, or what it waited for, failed with status {}", status));
}

captured::Device describe_device(cl_device_id device) {
    auto* platform = ask_device<cl_platform_id>(device, CL_DEVICE_PLATFORM);
    return {base::trim(ask_text(driver.clGetDeviceInfo, device, CL_DEVICE_NAME)),
            base::trim(ask_text(driver.clGetPlatformInfo, platform, CL_PLATFORM_NAME)),
            base::trim(ask_text(driver.clGetDeviceInfo, device, CL_DRIVER_VERSION))};
}

}  // namespace

TakenLaunch::TakenLaunch(const Command& command, std::shared_ptr<const Sources> sources)
    : sources_(std::move(sources)) {
    if (!sources_->obstacle.empty()) throw Error(sources_->obstacle);
    count_stored(0);
    count_described(0);
    layout = lay_out(command);
    if (destination().bytes_waiting + layout.bytes() > destination().limit) stop_at_limit();
    device_ = describe_device(command.queue->device);
    progress_.serial = add_up("serial", 1);
    channel::event_log::append(progress_, layout.launch.kernel);
    destination().bytes_waiting += layout.bytes();
}

TakenLaunch::~TakenLaunch() {
    destination().bytes_waiting -= layout.bytes();
    if (progress_.stage == Stage::whole) return;
    try {
        channel::event_log::append(channel::capture::Progress{progress_.serial, Stage::dropped});
    } catch (const std::exception&) {
        channel::journal::count_lost_event();
    }
}

void TakenLaunch::store_inputs() {
    if (progress_.stage != Stage::begun) return;
    check_ended_well(before);
    for (const auto& [hash, text] : sources_->texts)
        count_stored(captured::store_source(destination().folder, text).new_bytes);
    for (std::size_t index = 0; captured::Storage & storage : layout.launch.storages)
        storage.before = store(storage, before.contents(index++));
    log(Stage::inputs_stored);
}

void TakenLaunch::store_results() {
    store_inputs();
    check_ended_well(after);
    for (std::size_t index = 0; index < layout.launch.storages.size(); ++index) {
        captured::Storage& storage = layout.launch.storages[index];
        const std::span<const std::byte> contents = after.contents(index);
        const bool is_unchanged =
            std::memcmp(contents.data(), before.contents(index).data(), contents.size()) == 0;
        storage.after = is_unchanged ? storage.before : store(storage, contents);
    }
    log(Stage::whole);
}

captured::Hash TakenLaunch::store(const captured::Storage& storage,
                                  std::span<const std::byte> contents) const {
    layout.check_pointers(storage, contents);
    const captured::Stored stored = captured::store_contents(destination().folder, contents);
    count_stored(stored.new_bytes);
    return stored.hash;
}

void TakenLaunch::log(Stage stage) {
    const std::string json = to_json(captured::Manifest{{device_}, {sources_->program}, {layout.launch}});
    if (json.size() > channel::event_log::longest_text)
        throw Error(fmt::format("its description is over the limit of {} KiB",
                                channel::event_log::longest_text >> 10U));
    // The results add a hash to each storage.
    if (stage == Stage::inputs_stored) count_described(json.size() + 64 * layout.launch.storages.size());
    channel::event_log::append(channel::capture::Progress{progress_.serial, stage}, json);
    progress_.stage = stage;
}

}  // namespace clarion::tools::capture
