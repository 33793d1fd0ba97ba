#include "captured/manifest.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "captured/names.hpp"
#include "captured/pixels.hpp"

namespace clarion::captured {

namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Device& device) {
    return {{"name", device.name}, {"platform", device.platform}, {"driver", device.driver}};
}

Json json_of(const SourceFile& file) {
    return {{"name", file.name}, {"text", file.text}, {"includes", file.includes}};
}

Json json_of(const Storage& storage) {
    Json json{
        {"kind", name_in(storage_kinds, storage.kind)}, {"size", storage.size}, {"before", storage.before}};
    if (!storage.after.empty()) json["after"] = storage.after;
    if (storage.address != 0) json["address"] = fmt::format("{:016x}", storage.address);
    if (storage.is_unwritten) json["unwritten"] = true;
    return json;
}

Json json_of(const Null& /*null*/) {
    return Json::object();
}

Json json_of(const Value& value) {
    std::string digits;
    for (const unsigned char byte : value.bytes) digits += fmt::format("{:02x}", byte);
    return {{"bytes", digits}};
}

Json json_of(const LocalMemory& memory) {
    return {{"size", memory.size}};
}

Json json_of(const Pointer& pointer) {
    return {{"storage", pointer.storage},
            {"offset", pointer.offset},
            {"size", pointer.size},
            {"access", name_in(accesses, pointer.access)}};
}

Json json_of(const Image& image) {
    return {{"storage", image.storage},
            {"image_type", name_in(image_types, image.type)},
            {"order", name_in(base::channel_orders, image.order)},
            {"channel_type", name_in(base::channel_types, image.channel_type)},
            {"region", image.region},
            {"access", name_in(accesses, image.access)},
            {"offset", image.offset},
            {"row_pitch", image.row_pitch}};
}

Json json_of(const Sampler& sampler) {
    return {{"normalised", sampler.normalised_coordinates},
            {"addressing", name_in(addressing_modes, sampler.addressing)},
            {"filter", name_in(filter_modes, sampler.filter)}};
}

Json json_of(const Argument& argument) {
    Json json{{"name", argument.name},
              {"type", argument.type},
              {"kind", name_in(argument_kinds, argument.given.index())}};
    json.update(std::visit([](const auto& given) { return json_of(given); }, argument.given));
    return json;
}

Json json_of(const Unit& unit);
Json json_of(const Program& program);
Json json_of(const Launch& launch);

template <class Item>
Json json_of(const std::vector<Item>& items) {
    Json list = Json::array();
    for (const Item& item : items) list.push_back(json_of(item));
    return list;
}

Json json_of(const Unit& unit) {
    return {{"files", json_of(unit.files)}, {"macros", unit.macros}, {"options", unit.options}};
}

Json json_of(const Program& program) {
    return {{"units", json_of(program.units)},
            {"linked", program.is_linked},
            {"link_options", program.link_options}};
}

Json json_of(const Launch& launch) {
    return {{"kernel", launch.kernel},
            {"number", launch.number},
            {"program", launch.program},
            {"device", launch.device},
            {"global", launch.global},
            {"offset", launch.offset},
            {"local", launch.local},
            {"storages", json_of(launch.storages)},
            {"arguments", json_of(launch.arguments)}};
}

template <class Item>
std::size_t index_after_adding(std::vector<Item>& items, const Item& item) {
    const std::size_t index = std::ranges::find(items, item) - items.begin();
    if (index == items.size()) items.push_back(item);
    return index;
}

}  // namespace

std::string to_json(const Manifest& manifest) {
    const Json json{{"format", format_name},
                    {"version", format_version},
                    {"devices", json_of(manifest.devices)},
                    {"programs", json_of(manifest.programs)},
                    {"launches", json_of(manifest.launches)},
                    {"omissions", manifest.omissions}};
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

void append(Manifest& manifest, const Manifest& more) {
    for (Launch launch : more.launches) {
        launch.device = index_after_adding(manifest.devices, more.devices.at(launch.device));
        launch.program = index_after_adding(manifest.programs, more.programs.at(launch.program));
        manifest.launches.push_back(std::move(launch));
    }
    manifest.omissions.insert(manifest.omissions.end(), more.omissions.begin(), more.omissions.end());
}

}  // namespace clarion::captured
