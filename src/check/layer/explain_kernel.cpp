// Failures of calls on programs and kernels, launches included.

#include <fmt/core.h>

#include <algorithm>

#include "check/layer/explain.hpp"
#include "check/layer/parameters.hpp"
#include "check/layer/registry.hpp"
#include "check/layer/wording.hpp"
#include "check/query.hpp"
#include "runtime/text.hpp"

namespace clarion::check {

namespace {

using Sizes = std::span<const std::size_t>;

/// A launch's work-group against its range, its kernel and its device. `local` is empty where none was given.
std::string group_complaint(Sizes global, Sizes local, cl_kernel kernel, cl_device_id device) {
    const auto query = driver.clGetKernelWorkGroupInfo;
    const auto required =
        ask<std::array<std::size_t, 3>>(query, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    std::array<std::size_t, 3> padded{1, 1, 1};
    std::ranges::copy(local, padded.begin());
    if (required[0] != 0 && (local.empty() || padded != required)) {
        return fmt::format("the kernel requires a work-group of {}, but got {}", describe_sizes(required),
                           local.empty() ? "none" : describe_sizes(local));
    }
    const auto longest = ask_list<std::size_t>(driver.clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    std::size_t items = 1;
    for (std::size_t axis = 0; axis < std::min(local.size(), longest.size()); ++axis) {
        if (local[axis] == 0 || local[axis] > longest[axis]) {
            return fmt::format("local size {} in dimension {} is outside the device's range, 1 to {}",
                               local[axis], axis, longest[axis]);
        }
        items *= local[axis];
    }
    if (const auto most = ask<std::size_t>(query, kernel, device, CL_KERNEL_WORK_GROUP_SIZE); items > most) {
        return fmt::format("a work-group of {} has {} work-items, but this kernel takes at most {} on {}",
                           describe_sizes(local), items, most, describe_device(device));
    }
    for (std::size_t axis = 0; axis < local.size(); ++axis) {
        if (global[axis] % local[axis] == 0) continue;
        return fmt::format(
            "local size {} does not divide global size {} in dimension {}; round that up to {} and "
            "guard the kernel",
            local[axis], global[axis], axis, (global[axis] / local[axis] + 1) * local[axis]);
    }
    return {};
}

std::string range_complaint(const Call& call, cl_kernel kernel, cl_device_id device) {
    static constexpr std::array<std::size_t, 1> one{1};
    if (!call.has("work_dim")) return group_complaint(one, one, kernel, device);
    const std::size_t dimensions = call.get("work_dim");
    if (dimensions < 1 || dimensions > 3)
        return fmt::format("'work_dim' is {}, but should be 1, 2 or 3", dimensions);
    const auto sizes = [&](const char* name) {
        const auto* first = call.get<const std::size_t*>(name);
        return first != nullptr ? Sizes(first, dimensions) : Sizes();
    };
    const Sizes global = sizes("global_work_size");
    if (global.empty()) return "'global_work_size' is null";
    if (call.status == CL_INVALID_GLOBAL_WORK_SIZE) {
        const bool is_empty = std::ranges::find(global, 0) != global.end();
        return fmt::format("the global size {} is {}", describe_sizes(global),
                           is_empty ? "empty" : "more than the device can launch");
    }
    if (call.status == CL_INVALID_GLOBAL_OFFSET) {
        return fmt::format("the offset {} plus the global size {} overflows the device's size_t",
                           describe_sizes(sizes("global_work_offset")), describe_sizes(global));
    }
    return group_complaint(global, sizes("local_work_size"), kernel, device);
}

bool is_about_range(cl_int status) {
    return status == CL_INVALID_WORK_DIMENSION || status == CL_INVALID_WORK_GROUP_SIZE ||
           status == CL_INVALID_WORK_ITEM_SIZE || status == CL_INVALID_GLOBAL_WORK_SIZE ||
           status == CL_INVALID_GLOBAL_OFFSET;
}

std::string resource_complaint(cl_kernel kernel, cl_device_id device) {
    const auto used =
        ask<cl_ulong>(driver.clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
    const auto limit = ask_device<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
    if (used <= limit) return {};
    return fmt::format("the kernel needs {} bytes of local memory, but {} has {}", used,
                       describe_device(device), limit);
}

}  // namespace

Fault explain_program(const Call& call) {
    const bool is_source = call.has("strings");
    const char* name = is_source ? "strings" : "binaries";
    const auto* pieces = call.get<const void* const*>(name);
    const auto* lengths = call.get<const std::size_t*>("lengths");
    const std::size_t count = call.get(is_source ? "count" : "num_devices");
    if (count == 0) return {.cause = "'count' is 0"};
    if (pieces == nullptr) return {.cause = fmt::format("'{}' is null", name)};
    if (!is_source && lengths == nullptr) return {.cause = "'lengths' is null"};
    for (std::size_t index = 0; index < count; ++index) {
        if (pieces[index] == nullptr) return {.cause = fmt::format("{}[{}] is null", name, index)};
        if (!is_source && lengths[index] == 0) return {.cause = fmt::format("lengths[{}] is 0", index)};
    }
    if (is_source || call.status != CL_INVALID_BINARY || count != 1) return {};
    return {.cause = fmt::format("the {} given are no binary for {}", count_of(lengths[0], "byte"),
                                 describe_device(call.list<cl_device_id>("device_list")[0]))};
}

Fault explain_build(const Call& call) {
    if (call.status != CL_INVALID_OPERATION) return {};
    if (call.has("input_programs"))
        return {.cause = "an input program is not compiled for the devices, or is already linked"};
    const auto* program = call.object<Program>("program");
    if (program == nullptr) return {};
    if (call.has("input_headers") && !code_of(*program)->has_source) {
        return {.cause = "the program has no source to compile", .places = places_of(*program)};
    }
    if (const auto lock = lock_objects(); program->keepers == 0) return {};
    return {.cause = "the program still has kernels; release them before building it again",
            .places = places_of(*program)};
}

Fault explain_kernel(const Call& call) {
    const auto* program = call.has("program") ? call.object<Program>("program") : nullptr;
    if (program == nullptr) return {};
    if (call.status == CL_INVALID_PROGRAM_EXECUTABLE) {
        // A failed build is a finding already, and this only follows from it.
        const bool failed = code_of(*program)->build_failed;
        return {.cause = failed ? "the program's build failed"
                                : "the program has not been built into an executable",
                .places = places_of(*program),
                .is_note = failed};
    }
    const auto names = detail::split(
        ask_text(driver.clGetProgramInfo, call.get<cl_program>("program"), CL_PROGRAM_KERNEL_NAMES), ";");
    if (!call.has("kernel_name")) {
        if (call.get("num_kernels") >= names.size()) return {};
        return {.cause = fmt::format("'num_kernels' is {}, but the program has {}", call.get("num_kernels"),
                                     names.size())};
    }
    const char* wanted = call.get<const char*>("kernel_name");
    if (wanted == nullptr) return {.cause = "'kernel_name' is null"};
    if (call.status != CL_INVALID_KERNEL_NAME) return {};
    // PyOpenCL looks up any attribute that a program lacks, such as _source, as a kernel.
    const bool is_probe = wanted[0] == '_';
    return {.cause = fmt::format("the program has no kernel '{}'; it has {}", wanted,
                                 names.empty() ? "none" : join(names)),
            .places = places_of(*program),
            .is_note = is_probe};
}

Fault explain_argument(const Call& call) {
    const auto* kernel = call.object<Kernel>("kernel");
    if (kernel == nullptr) return {};
    const std::size_t index = call.get("arg_index");
    Fault fault{.variant = std::to_string(index)};
    if (index >= kernel->parameters.size()) {
        fault.cause = fmt::format("'arg_index' is {}, but the kernel has {}, counted from 0", index,
                                  count_of(kernel->parameters.size(), "parameter"));
    } else if (call.status == CL_INVALID_ARG_SIZE) {
        fault.kind = Kind::arg_size;
        fault.title = "argument of the wrong size";
        fault.cause = fmt::format("{} does not take {}", describe_parameter(*kernel, index),
                                  count_of(call.get("arg_size"), "byte"));
    } else if (call.status == CL_INVALID_ARG_VALUE || call.status == CL_INVALID_MEM_OBJECT ||
               call.status == CL_INVALID_SAMPLER) {
        fault.kind = Kind::arg_type;
        fault.title = "argument of the wrong type";
        fault.cause = fmt::format("{} does not take {}", describe_parameter(*kernel, index),
                                  !call.has("arg_size")        ? "an SVM pointer"
                                  : call.get("arg_value") == 0 ? "a null pointer"
                                                               : "this value");
    }
    return fault;
}

Fault explain_launch(const Call& call) {
    const auto* queue = call.object<Queue>("command_queue");
    auto* kernel = call.get<cl_kernel>("kernel");
    if (queue == nullptr || kernel == nullptr) return {};
    if (call.status == CL_INVALID_KERNEL_ARGS) return {.kind = Kind::arg_unset, .title = "unset argument"};
    if (call.status == CL_INVALID_PROGRAM_EXECUTABLE) {
        return {.cause = fmt::format("the kernel's program was not built for the queue's {}",
                                     describe_device(queue->device))};
    }
    Fault fault{.kind = Kind::launch_size, .title = "invalid launch size"};
    // Some drivers answer a bad range with one of these two.
    const bool is_vague = call.status == CL_OUT_OF_RESOURCES || call.status == CL_INVALID_VALUE;
    if (is_vague || is_about_range(call.status)) fault.cause = range_complaint(call, kernel, queue->device);
    if (is_vague && !fault) fault.cause = resource_complaint(kernel, queue->device);
    return fault || is_about_range(call.status) ? fault : Fault{};
}

}  // namespace clarion::check
