#include "cli/replay/listing.hpp"

#include <fmt/format.h>

#include <cstring>

#include "base/inert_text.hpp"
#include "captured/element_type.hpp"
#include "captured/files.hpp"
#include "captured/names.hpp"
#include "captured/pixels.hpp"

namespace clarion::cli {

namespace {

std::string range_text(const captured::Launch& launch) {
    std::string text = fmt::to_string(fmt::join(launch.global, "x"));
    if (!launch.local.empty()) text += fmt::format(" in groups of {}", fmt::join(launch.local, "x"));
    if (std::ranges::any_of(launch.offset, std::identity()))
        text += fmt::format(" from ({})", fmt::join(launch.offset, ", "));
    return text;
}

std::string value_text(const std::string& bytes, DType type) {
    std::vector<std::string> parts;
    if (type.size != bytes.size() || type.lanes() == 0 || type.scalar == Scalar::float16) {
        for (const unsigned char byte : bytes) parts.push_back(fmt::format("{:02x}", byte));
        return fmt::format("bytes {}", fmt::join(parts, " "));
    }
    dispatch(type, [&]<class T>(T lane) {
        for (std::size_t at = 0; at < bytes.size(); at += sizeof lane) {
            std::memcpy(&lane, &bytes[at], sizeof lane);
            parts.push_back(fmt::format("{}", +lane));
        }
    });
    return fmt::to_string(fmt::join(parts, ", "));
}

std::string storage_text(const captured::Launch& launch, std::size_t index) {
    const captured::Storage& storage = launch.storages[index];
    const bool is_changed = !storage.after.empty() && storage.after != storage.before;
    return fmt::format("{} {}{}", name_in(captured::storage_kinds, storage.kind), index,
                       is_changed ? ", which the launch changed" : "");
}

std::string argument_text(const captured::Launch& launch, const captured::Argument& argument) {
    using namespace captured;
    if (const auto* value = std::get_if<Value>(&argument.given))
        return value_text(value->bytes, element_type_of(argument));
    if (const auto* memory = std::get_if<LocalMemory>(&argument.given))
        return fmt::format("{} of local memory", base::count_of(memory->size, "byte"));
    if (const auto* pointer = std::get_if<Pointer>(&argument.given))
        return fmt::format("{} at {} in {}", base::count_of(pointer->size, "byte"), pointer->offset,
                           storage_text(launch, pointer->storage));
    if (const auto* image = std::get_if<captured::Image>(&argument.given))
        return fmt::format("{} pixels of {} and {} in {}", fmt::join(image->region, "x"),
                           name_in(base::channel_orders, image->order),
                           name_in(base::channel_types, image->channel_type),
                           storage_text(launch, image->storage));
    if (const auto* sampler = std::get_if<captured::Sampler>(&argument.given))
        return fmt::format("{}, {}{}", name_in(addressing_modes, sampler->addressing),
                           name_in(filter_modes, sampler->filter),
                           sampler->normalised_coordinates ? ", normalised" : "");
    return "null";
}

std::vector<std::string> unit_lines(const captured::Folder& folder, const captured::Unit& unit) {
    std::vector<std::string> lines;
    for (const captured::SourceFile& file : unit.files) {
        const std::string path = (folder.path() / captured::source_name(file.text)).string();
        lines.push_back(lines.empty() ? "source: " + path : fmt::format("header {}: {}", file.name, path));
    }
    std::vector<std::string> options = unit.options;
    for (const auto& [name, value] : unit.macros) options.push_back(fmt::format("-D {}={}", name, value));
    if (!options.empty()) lines.push_back(fmt::format("options: {}", fmt::join(options, " ")));
    return lines;
}

}  // namespace

std::string launch_label(const captured::Manifest& manifest, std::size_t index) {
    const captured::Launch& launch = manifest.launches[index];
    return fmt::format("launch {} ({} #{})", index + 1, launch.kernel, launch.number);
}

std::string device_text(const captured::Device& device) {
    return base::inert(fmt::format("{} ({}, driver {})", device.name, device.platform, device.driver));
}

std::string launch_table(const captured::Manifest& manifest) {
    std::string table;
    for (const captured::Device& device : manifest.devices)
        table += fmt::format("captured on {}\n", device_text(device));
    std::size_t width = 6;
    for (const captured::Launch& launch : manifest.launches)
        width = std::clamp<std::size_t>(launch.kernel.size(), width, 80);
    const auto add_row = [&](const auto& index, const auto& kernel, const auto& number, const auto& bytes,
                             const auto& range) {
        table +=
            fmt::format("{:>6}  {:<{}}  {:>6}  {:>12}  {}\n", index, kernel, width, number, bytes, range);
    };
    add_row("launch", "kernel", "number", "bytes", "range");
    std::size_t index = 0;
    for (const captured::Launch& launch : manifest.launches) {
        std::uint64_t bytes = 0;
        for (const captured::Storage& storage : launch.storages) bytes += storage.size;
        add_row(++index, launch.kernel, launch.number, bytes, range_text(launch));
    }
    return table;
}

std::string launch_details(const captured::Folder& folder, std::size_t index) {
    const captured::Manifest& manifest = folder.manifest();
    const captured::Launch& launch = manifest.launches[index];
    std::string text = fmt::format("{}: {}\n", launch_label(manifest, index), range_text(launch));
    const auto add_line = [&](const std::string& line) { text += fmt::format("  {}\n", base::inert(line)); };
    add_line("device: " + device_text(manifest.devices[launch.device]));
    for (const captured::Unit& unit : manifest.programs[launch.program].units)
        std::ranges::for_each(unit_lines(folder, unit), add_line);
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
        const captured::Argument& argument = launch.arguments[i];
        add_line(fmt::format("{}: {}",
                             base::trim(fmt::format("argument {}, {} {}", i, argument.type, argument.name)),
                             argument_text(launch, argument)));
    }
    return text;
}

}  // namespace clarion::cli
