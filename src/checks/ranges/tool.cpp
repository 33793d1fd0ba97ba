// Stops a transfer or a sub-buffer that reaches outside its object.

#include <fmt/core.h>

#include "checks/common/fault.hpp"
#include "checks/common/wording.hpp"
#include "intercept/query.hpp"
#include "intercept/tool.hpp"

namespace clarion::checks::ranges {

using namespace intercept;
using namespace common;

namespace {

std::string describe_end(std::size_t end) {
    return end == SIZE_MAX ? "overflows size_t" : fmt::format("ends at byte {}", end);
}

/// A mipmap's level follows the coordinates in an origin.
bool has_levels(const Memory& image) {
    return ask<cl_uint>(driver.clGetImageInfo, static_cast<cl_mem>(image.handle), CL_IMAGE_NUM_MIP_LEVELS) >
           1;
}

/// Empty if the use lies inside its object.
std::string overrun(const MemoryUse& use, const Memory& memory) {
    const auto box = [&] {
        return fmt::format("region {} at {} {}", describe_sizes(use.region), name_of(use.placed_by),
                           describe_sizes(use.origin));
    };
    if (use.shape == MemoryUse::Shape::pixels) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::size_t length = memory.pixels[axis];
            const bool fits = use.origin[axis] <= length && use.region[axis] <= length - use.origin[axis];
            if (!fits && !has_levels(memory))
                return fmt::format("{} is too long in dimension {}", box(), axis);
        }
        return {};
    }
    if (use.end() <= memory.size) return {};
    if (use.shape == MemoryUse::Shape::span) {
        return fmt::format("{} {} plus {} {}", name_of(use.placed_by), use.origin[0],
                           count_of(use.region[0], "byte"), describe_end(use.end()));
    }
    return fmt::format("{}, with row pitch {} and slice pitch {}, {}", box(), use.row_pitch, use.slice_pitch,
                       describe_end(use.end()));
}

/// Empty if it lies inside.
std::string complaint_about(const MemoryUse& use) {
    const std::string_view name = name_of(use.parameter);
    if (const Memory* memory = use.memory()) {
        const std::string range = overrun(use, *memory);
        return range.empty() ? "" : fmt::format("{}, but '{}' is {}", range, name, describe_object(*memory));
    }
    if (use.end() <= static_cast<const SvmAllocation*>(use.object)->size) return {};
    return fmt::format("size is {}, but '{}' points {} into {}", use.region[0], name,
                       count_of(use.origin[0], "byte"), describe_object(*use.object));
}

class RangeCheck final : public Tool {
    /// NVIDIA's driver crashes on an offset so large that the range wraps round, and no driver checks SVM.
    void before_command(Call& call, const Command& command) override {
        if (command.launch) return;
        for (const MemoryUse& use : command.uses) {
            const std::string cause = complaint_about(use);
            if (cause.empty()) continue;
            return refuse(call, CL_INVALID_VALUE,
                          {.kind = "transfer-range",
                           .title = "transfer past the end of " + with_article(use.object->noun),
                           .cause = cause,
                           .places = places_of(*use.object)});
        }
    }

    /// NVIDIA's driver makes a sub-buffer that reaches past its parent.
    void before_call(Call& call) override {
        if (call.function.api != Api::clCreateSubBuffer ||
            call.get(Param::buffer_create_type) != CL_BUFFER_CREATE_TYPE_REGION)
            return;
        const auto* parent = call.object<Memory>(Param::buffer);
        const auto* region = call.get<const cl_buffer_region*>(Param::buffer_create_info);
        if (parent == nullptr || !parent->is_buffer() || parent->root || region == nullptr ||
            region->size == 0)
            return;
        if (region->origin <= parent->size && region->size <= parent->size - region->origin) return;
        refuse(
            call, CL_INVALID_VALUE,
            {.kind = "transfer-range",
             .title = "sub-buffer past the end of a buffer",
             .cause = fmt::format("the region has {} from byte {}, but 'buffer' is {}",
                                  count_of(region->size, "byte"), region->origin, describe_object(*parent)),
             .places = places_of(*parent)});
    }
};

}  // namespace

std::unique_ptr<Tool> make_tool() {
    return std::make_unique<RangeCheck>();
}

}  // namespace clarion::checks::ranges
