#include <fmt/format.h>

#include <bit>

#include "checks/common/wording.hpp"
#include "checks/images/aliases.hpp"
#include "checks/images/image.hpp"
#include "kernels/image_bits.hpp"
#include "kernels/images.hpp"

namespace clarion::checks::images {

namespace {

using namespace instrumented;
using channel::Finding;

/// Null for one that the rewriter could not follow; the launch then has an omission.
const Image* image_in(const Fault& fault) {
    return fault.argument != nullptr ? image_of(*fault.argument) : nullptr;
}

cl_uint sampler_in(const Fault& fault) {
    return static_cast<cl_uint>(fault.record.object_size >> 32U);
}

std::string access_in(const Fault& fault, const std::string& what) {
    return fmt::format("{} {} {}{}", fault.item(), fault.site.writes ? "wrote" : "read", what,
                       means_of(fault.site));
}

std::optional<Finding> outside_image(const Fault& fault) {
    const Image* image = image_in(fault);
    if (image == nullptr) return std::nullopt;
    std::vector<std::string> at;
    for (const std::uint64_t word : {fault.record.offset, fault.record.size, fault.record.object_size}) {
        const auto bits = static_cast<cl_uint>(word);
        at.push_back(fault.site.type == "float" ? fmt::to_string(std::bit_cast<float>(bits))
                                                : fmt::to_string(std::bit_cast<cl_int>(bits)));
    }
    at.resize(image->lanes);
    std::string message =
        access_in(fault, fmt::format("at ({}) in {}", fmt::join(at, ", "), image->describe(fault.opening)));
    if (sampler_in(fault) != 0) message += " and the sampler " + sampler_name(sampler_in(fault));
    return Finding{.kind = "out-of-bounds",
                   .title = fault.site.writes ? "out-of-bounds write" : "out-of-bounds read",
                   .line = fault.site.line,
                   .message = message};
}

/// What read_image or write_image has to end in for that image; empty if any ending will do.
std::string_view suffix_for(const Image& image) {
    switch (image.allows & __CLARION_IMAGE_CHANNELS) {
        case __CLARION_IMAGE_FLOAT: return "f";
        case __CLARION_IMAGE_INT: return "i";
        case __CLARION_IMAGE_UINT: return "ui";
        default: return "";
    }
}

/// Empty if the call may have that sampler.
std::string rule_broken_by(cl_uint sampler, const rewrite::Site& site) {
    const bool repeats = (sampler & __CLARION_SAMPLER_ADDRESSING) >= __CLARION_SAMPLER_REPEAT;
    const bool is_normalized = (sampler & __CLARION_SAMPLER_NORMALIZED) != 0;
    const bool is_linear = (sampler & __CLARION_SAMPLER_LINEAR) != 0;
    if (is_linear && site.builtin.ends_with('i')) return site.builtin + " needs CLK_FILTER_NEAREST";
    if (site.type == "float")
        return repeats && !is_normalized ? "repeating needs CLK_NORMALIZED_COORDS_TRUE" : "";
    if (is_linear) return "integer coordinates need CLK_FILTER_NEAREST";
    if (is_normalized) return "integer coordinates need CLK_NORMALIZED_COORDS_FALSE";
    return repeats ? "integer coordinates cannot be repeated" : "";
}

std::optional<Finding> misused_image(const Fault& fault) {
    const Image* image = image_in(fault);
    if (image == nullptr) return std::nullopt;
    const rewrite::Site& site = fault.site;
    const auto finding = [&](const char* kind, const char* title, const std::string& why) {
        return Finding{.kind = kind,
                       .title = title,
                       .line = site.line,
                       .message = access_in(fault, image->describe(fault.opening)) + why};
    };
    if (site.writes && (image->allows & __CLARION_IMAGE_WRITE) == 0)
        return finding("read-only-write", "write to a read-only image", ", but it is CL_MEM_READ_ONLY");
    if (!site.writes && (image->allows & __CLARION_IMAGE_READ) == 0)
        return finding("write-only-read", "read of a write-only image", ", but it is CL_MEM_WRITE_ONLY");

    const std::string stem = site.writes ? "write_image" : "read_image";
    const std::string called = site.builtin.ends_with('h') ? "f" : site.builtin.substr(stem.size());
    if (const std::string_view suffix = suffix_for(*image); !suffix.empty() && suffix != called) {
        return finding(
            "image-format", "function that does not fit the image",
            fmt::format(", but its format {} needs {}{}", common::format_name(image->format), stem, suffix));
    }
    if (const std::string rule = rule_broken_by(sampler_in(fault), site); !rule.empty()) {
        return finding("image-format", "function that does not fit the sampler",
                       fmt::format(" and the sampler {}, but {}", sampler_name(sampler_in(fault)), rule));
    }
    return finding("arg-type", "wrong type of image",
                   ", but the parameter is " + fault.launch.facts->signature[fault.record.object].type);
}

void bind_images(Launch& launch, Setup& setup) {
    using Role = channel::Parameter::Role;
    std::vector<int> positions;
    for (int position = 0; position < std::ssize(launch.arguments); ++position) {
        const Role role = launch.facts->signature[position].role;
        if (role == Role::sampler)
            setup.bind("sampler", sampler_bits_of(launch.arguments[position]), position);
        if (role != Role::image) continue;
        const Image* image = image_of(launch.arguments[position]);
        if (image == nullptr) throw Uncheckable(launch.opening_for(position) + ") is not a known image");
        cl_uint4 companion{};
        std::ranges::copy(image->memory.pixels, companion.s);
        companion.s[3] = image->allows | static_cast<cl_uint>(position) << __CLARION_IMAGE_POSITION_SHIFT;
        setup.bind("image", companion, position);
        positions.push_back(position);
    }
    if (!positions.empty()) watch_aliases(launch, setup, positions);
}

}  // namespace

instrumented::Plugin make_host_plugin() {
    return {
        .subject = "images",
        .device_code = std::string(kernels::image_bits).append(kernels::images),
        .faults = {{"__CLARION_OUTSIDE_IMAGE", outside_image}, {"__CLARION_IMAGE_MISUSED", misused_image}},
        .prepare = bind_images};
}

}  // namespace clarion::checks::images
