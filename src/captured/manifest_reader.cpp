#include "base/array.hpp"
#include "captured/json_field.hpp"
#include "captured/names.hpp"
#include "captured/options.hpp"
#include "captured/pixels.hpp"

namespace clarion::captured {

namespace {

constexpr std::uint64_t most_bytes = base::max_array_bytes;
constexpr std::uint64_t most_work_items = std::uint64_t{1} << 62U;

std::string read_digits(const Field& field) {
    std::string digits = field.text();
    field.require(digits.find_first_not_of("0123456789abcdef") == std::string::npos && digits.size() % 2 == 0,
                  "be pairs of hexadecimal digits, in lower case");
    return digits;
}

Hash read_hash(const Field& field) {
    field.require(field.text().size() == 32, "be a hash of 32 hexadecimal digits");
    return read_digits(field);
}

std::string read_option(const Field& field) {
    field.require(is_portable_option(field.text()), "be a compiler's option that names no file");
    return field.text();
}

Unit read_unit(const Field& field) {
    const std::vector<Field> files = field["files"].list([](const Field& file) { return file; });
    field["files"].require(!files.empty(), "hold the program's text");
    Unit unit{.files = {}, .options = field["options"].list(read_option)};
    for (const Field& file : files) {
        const auto read_include = [&](const std::string&, const Field& to) { return to.index(files.size()); };
        unit.files.push_back(
            {file["name"].text(), read_hash(file["text"]), file["includes"].table(read_include)});
    }
    unit.macros = field["macros"].table([](const std::string& name, const Field& value) {
        value.require(is_definition(name, value.text()), "be a macro that fits on one line");
        return value.text();
    });
    return unit;
}

Program read_program(const Field& field) {
    Program program{field["units"].list(read_unit), field["linked"].flag(),
                    field["link_options"].list(read_option)};
    field["units"].require(program.is_linked ? !program.units.empty() : program.units.size() == 1,
                           "hold one unit, or more if they were linked");
    return program;
}

Storage read_storage(const Field& field) {
    Storage storage{field["kind"].choice(storage_kinds), field["size"].number(1, most_bytes),
                    read_hash(field["before"]), field["after"].is_absent() ? "" : read_hash(field["after"])};
    storage.is_unwritten = field["unwritten"].flag();
    if (const Field address = field["address"]; !address.is_absent()) {
        address.require(address.text().size() == 16, "be 16 hexadecimal digits");
        storage.address = base::whole_text_as<std::uint64_t>(read_digits(address), 16).value_or(0);
    }
    return storage;
}

Access read_access(const Field& field) {
    return field.is_absent() ? Access::read_write : field.choice(accesses);
}

Value read_value(const Field& field) {
    const std::string digits = read_digits(field);
    field.require(!digits.empty(), "hold a value");
    Value value;
    for (std::size_t at = 0; at < digits.size(); at += 2)
        value.bytes += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
    return value;
}

Pointer read_pointer(const Field& field, const std::vector<Storage>& storages) {
    Pointer pointer{.storage = field["storage"].index(storages.size()),
                    .access = read_access(field["access"])};
    const Storage& storage = storages[pointer.storage];
    field["storage"].require(storage.kind != Storage::Kind::image, "be a buffer or SVM");
    const std::uint64_t least = storage.kind == Storage::Kind::svm ? 0 : 1;  // SVM's end is a pointer too.
    pointer.offset = field["offset"].number_or_zero(storage.size - least);
    pointer.size = field["size"].number(least, storage.size - pointer.offset);
    return pointer;
}

std::size_t axes_of(cl_mem_object_type type) {
    if (type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY) return 3;
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : 1;
}

Image read_image(const Field& field, const std::vector<Storage>& storages) {
    Image image{.storage = field["storage"].index(storages.size()),
                .type = field["image_type"].choice(image_types),
                .order = field["order"].choice(base::channel_orders),
                .channel_type = field["channel_type"].choice(base::channel_types),
                .region = field["region"].list([](const Field& side) { return side.number(1, most_bytes); }),
                .access = read_access(field["access"]),
                .offset = field["offset"].number_or_zero(most_bytes),
                .row_pitch = field["row_pitch"].number_or_zero(most_bytes)};
    field["region"].require(image.region.size() == 3, "have three lengths");
    for (std::size_t axis = axes_of(image.type); axis < 3; ++axis)
        field["region"].require(image.region[axis] == 1, "be 1 along the axes that the image lacks");

    const Storage& storage = storages[image.storage];
    const std::uint64_t row = image.region[0] * pixel_of(image).size;
    const std::uint64_t pitch = row_pitch_of(image);
    const bool fits = pitch >= row && image.offset <= storage.size &&
                      (storage.size - image.offset) / pitch / image.region[1] >= image.region[2];
    field.require(fits, "fit in its storage");
    if (storage.kind == Storage::Kind::image) {
        field.require(row * image.region[1] * image.region[2] == storage.size, "fill its storage");
        field.require(image.type != CL_MEM_OBJECT_IMAGE1D_BUFFER, "have a buffer as its storage");
    } else {
        field.require(storage.kind == Storage::Kind::buffer &&
                          (image.type == CL_MEM_OBJECT_IMAGE1D_BUFFER || image.type == CL_MEM_OBJECT_IMAGE2D),
                      "have an image as its storage");
    }
    return image;
}

Argument read_argument(const Field& field, const std::vector<Storage>& storages) {
    Argument argument{field["name"].text(), field["type"].text(), Null{}};
    const std::string_view kind = argument_kinds[field["kind"].choice(argument_kinds)].name;
    if (kind == "value") argument.given = read_value(field["bytes"]);
    if (kind == "local") argument.given = LocalMemory{field["size"].number(0, most_bytes)};
    if (kind == "pointer") argument.given = read_pointer(field, storages);
    if (kind == "image") argument.given = read_image(field, storages);
    if (kind == "sampler")
        argument.given = Sampler{field["normalised"].flag(), field["addressing"].choice(addressing_modes),
                                 field["filter"].choice(filter_modes)};
    return argument;
}

/// An image of its own takes its shape from its arguments, so they must agree. Only SVM needs no argument.
void check_storages_in_use(const Field& field, const Launch& launch) {
    std::vector<bool> is_used(launch.storages.size());
    std::map<std::size_t, Image> images;
    for (const Argument& argument : launch.arguments) {
        if (const auto* pointer = std::get_if<Pointer>(&argument.given)) is_used[pointer->storage] = true;
        const auto* image = std::get_if<Image>(&argument.given);
        if (image == nullptr) continue;
        is_used[image->storage] = true;
        if (launch.storages[image->storage].kind == Storage::Kind::image)
            field["arguments"].require(images.try_emplace(image->storage, *image).first->second == *image,
                                       "describe one image in one way");
    }
    for (std::size_t i = 0; i < is_used.size(); ++i)
        field["storages"].require(is_used[i] || launch.storages[i].kind == Storage::Kind::svm,
                                  "hold no buffer or image that no argument names");
}

Launch read_launch(const Field& field, const Manifest& manifest) {
    const auto lengths = [&](const char* key, std::uint64_t least) {
        return field[key].list([&](const Field& length) { return length.number(least, most_work_items); });
    };
    Launch launch{.kernel = field["kernel"].text(),
                  .number = field["number"].number(1, most_work_items),
                  .program = field["program"].index(manifest.programs.size()),
                  .device = field["device"].index(manifest.devices.size()),
                  .global = lengths("global", 0),
                  .offset = lengths("offset", 0),
                  .local = lengths("local", 1),
                  .storages = field["storages"].list(read_storage)};
    field["kernel"].require(!launch.kernel.empty() && launch.kernel == base::inert(launch.kernel),
                            "be a name");
    const std::size_t axes = launch.global.size();
    field["global"].require(axes >= 1 && axes <= 3, "have one to three lengths");
    field["offset"].require(launch.offset.empty() || launch.offset.size() == axes, "be as long as global");
    field["local"].require(launch.local.empty() || launch.local.size() == axes, "be as long as global");
    launch.arguments =
        field["arguments"].list([&](const Field& one) { return read_argument(one, launch.storages); });
    check_storages_in_use(field, launch);
    return launch;
}

/// Each level costs the parser a hundred times its one byte.
bool is_nested_too_deeply(std::string_view json) {
    constexpr int deepest = 32;
    int depth = 0;
    bool is_quoted = false;
    for (std::size_t at = 0; at < json.size() && depth <= deepest; ++at) {
        const char c = json[at];
        if (c == '\\') ++at;
        if (c == '"') is_quoted = !is_quoted;
        if (!is_quoted && (c == '[' || c == '{')) ++depth;
        if (!is_quoted && (c == ']' || c == '}')) --depth;
    }
    return depth > deepest;
}

nlohmann::json parse_json(std::string_view json) {
    if (is_nested_too_deeply(json)) throw Error("manifest.json is nested too deeply");
    try {
        return nlohmann::json::parse(json);
    } catch (const nlohmann::json::parse_error& error) {
        throw Error(fmt::format("manifest.json is damaged at byte {} of {}",
                                std::min(error.byte, json.size()), json.size()));
    } catch (const nlohmann::json::exception&) {
        throw Error("manifest.json holds a number that is too large");
    }
}

}  // namespace

Manifest parse_manifest(std::string_view json) {
    const nlohmann::json document = parse_json(json);
    if (!document.is_object() || !document.contains("format") || document["format"] != format_name)
        throw Error("manifest.json is not that of a capture");
    const Field root(document, "");
    if (const std::uint64_t version = root["version"].number(1, most_work_items); version != format_version)
        throw Error(
            fmt::format("it has format version {}, and this Clarion reads version {}; upgrade Clarion",
                        version, format_version));
    Manifest manifest{.programs = root["programs"].list(read_program),
                      .omissions = root["omissions"].list(&Field::text)};
    manifest.devices = root["devices"].list([](const Field& device) {
        return Device{device["name"].text(), device["platform"].text(), device["driver"].text()};
    });
    root["launches"].require(!root["launches"].is_absent(), "be a list");
    manifest.launches = root["launches"].list([&](const Field& one) { return read_launch(one, manifest); });
    return manifest;
}

}  // namespace clarion::captured
