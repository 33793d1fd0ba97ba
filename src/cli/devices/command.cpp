#include <fmt/format.h>

#include <clarion/device.hpp>
#include <nlohmann/json.hpp>
#include <optional>

#include "cli/common/command.hpp"
#include "cli/common/console.hpp"

namespace clarion::cli {

namespace {

using Json = nlohmann::ordered_json;

/// Nothing where CLARION_DEVICE matches nothing: the list is how a user mends that.
std::optional<std::size_t> default_index() {
    try {
        return default_device().index;
    } catch (const Error& error) {
        const std::string_view message = error.what();
        tell(fmt::format("warning: {}", message.substr(0, message.find(';'))));
        return std::nullopt;
    }
}

Json to_json(const Device& device, std::optional<std::size_t> chosen) {
    return {
        {"index", device.index},
        {"name", device.name},
        {"type", to_string(device.type)},
        {"default", device.index == chosen},
        {"available", device.available},
        {"vendor", device.vendor},
        {"version", device.version},
        {"driver", device.driver_version},
        {"pci_address", device.pci_address.empty() ? Json() : Json(device.pci_address)},
        {"compute_units", device.compute_units},
        {"clock_mhz", device.clock_mhz},
        {"global_memory", device.global_memory},
        {"local_memory", device.local_memory},
        {"constant_memory", device.constant_memory},
        {"max_allocation", device.max_allocation},
        {"shares_host_memory", device.shares_host_memory},
        {"max_group_size", device.max_group_size},
        {"max_group_extent", device.max_group_extent},
        {"fp64", device.fp64},
        {"extensions", device.extensions},
    };
}

std::string as_json(std::optional<std::size_t> chosen) {
    Json list = Json::array();
    for (const Platform& platform : platforms()) {
        Json members = Json::array();
        for (const Device& device : platform.devices) members.push_back(to_json(device, chosen));
        list.push_back({{"name", platform.name},
                        {"vendor", platform.vendor},
                        {"version", platform.version},
                        {"profile", platform.profile},
                        {"extensions", platform.extensions},
                        {"devices", members}});
    }
    return Json{{"platforms", list}}.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string size(std::uint64_t bytes) {
    const auto exact = static_cast<double>(bytes);
    if (bytes >= 1U << 30U) return fmt::format("{:.1f} GiB", exact / (1U << 30U));
    if (bytes >= 1U << 20U) return fmt::format("{:.1f} MiB", exact / (1U << 20U));
    return fmt::format("{} KiB", bytes >> 10U);
}

/// "label  words...", continued under its own start where it passes the width of a terminal.
std::string field(std::size_t indent, std::string_view label, const std::vector<std::string>& words) {
    constexpr std::size_t label_width = 12;
    constexpr std::size_t line_width = 100;
    std::string text = fmt::format("{:{}}{:{}}", "", indent, label, label_width);
    std::size_t used = 0;
    for (const std::string& word : words) {
        if (used > 0 && indent + label_width + used + word.size() >= line_width) {
            text += '\n' + std::string(indent + label_width, ' ');
            used = 0;
        }
        text += ' ' + word;
        used += 1 + word.size();
    }
    return text + '\n';
}

std::string as_text(const Device& device, std::optional<std::size_t> chosen) {
    const auto line = [](std::string_view label, const std::string& text) { return field(4, label, {text}); };
    return fmt::format("\n  device {}: {}{}\n", device.index, device.name,
                       device.index == chosen ? " (default)" : "") +
           line("type", fmt::format("{}, {}{}", to_string(device.type),
                                    device.available ? "available" : "unavailable",
                                    device.pci_address.empty() ? "" : ", PCI " + device.pci_address)) +
           line("vendor", device.vendor) + line("version", device.version) +
           line("driver", device.driver_version) +
           line("compute", fmt::format("{} units at {} MHz, {} fp64", device.compute_units, device.clock_mhz,
                                       device.fp64 ? "with" : "without")) +
           line("memory",
                fmt::format("{} global, {} largest allocation, {} local", size(device.global_memory),
                            size(device.max_allocation), size(device.local_memory))) +
           line("work-group", fmt::format("up to {} work-items, within {}", device.max_group_size,
                                          fmt::join(device.max_group_extent, "x"))) +
           field(4, "extensions", device.extensions);
}

std::string as_text(std::optional<std::size_t> chosen) {
    std::vector<std::string> sections;
    for (const Platform& platform : platforms()) {
        std::string text = fmt::format("platform: {}\n", platform.name) +
                           field(2, "vendor", {platform.vendor}) + field(2, "version", {platform.version}) +
                           field(2, "profile", {platform.profile}) +
                           field(2, "extensions", platform.extensions);
        for (const Device& device : platform.devices) text += as_text(device, chosen);
        sections.push_back(platform.devices.empty() ? text + "\n  no device\n" : text);
    }
    return fmt::format("{}", fmt::join(sections, "\n"));
}

class DevicesCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"List the OpenCL platforms and their devices", {"clarion devices --json"}};
    }

    [[nodiscard]] std::vector<Option> options() override { return {flag("--json", "Print JSON", json_)}; }

    void run() override {
        platforms();  // With none there is no list, and its error says why.
        const auto chosen = default_index();
        print(json_ ? as_json(chosen) : as_text(chosen));
        for (const std::string& problem : driver_problems()) tell("warning: " + problem);
    }

private:
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> devices_command() {
    return std::make_unique<DevicesCommand>();
}

}  // namespace clarion::cli
