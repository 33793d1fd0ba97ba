#pragma once

// cl_khr_command_buffer in any revision. Headers differ in whether and how they declare it.

#include <algorithm>

#include "check/drivers/small_programs.hpp"

namespace small_programs {

using SyncPoints = std::vector<cl_uint>;

inline cl_version version_of(std::string_view name) {
    const auto all = device_info<std::array<cl_name_version, 256>>(CL_DEVICE_EXTENSIONS_WITH_VERSION);
    const auto found = std::ranges::find_if(all, [&](const auto& each) { return each.name == name; });
    need(found != all.end(), std::string(name));
    return found->version;
}

template <class Result = cl_int, class... Arguments>
Result call(const char* name, Arguments... arguments) {
    return extension<Result(Arguments...)>(name)(arguments...);
}

class CommandBuffer {
public:
    explicit CommandBuffer(const std::vector<cl_command_queue>& queues = {queue()}, cl_ulong flags = 0) {
        const std::array<cl_ulong, 3> flag_list{0x1293, flags, 0};
        cl_int status = CL_SUCCESS;
        handle = call<void*>("clCreateCommandBufferKHR", static_cast<cl_uint>(queues.size()), queues.data(),
                             flags != 0 ? flag_list.data() : nullptr, &status);
        require(status);
    }

    /// `arguments` are those that differ between commands, with their exact types.
    template <class... Arguments>
    cl_uint record(std::string_view name, const SyncPoints& waits, Arguments... arguments) {
        cl_uint point = 0;
        const auto with = [&](auto... first) {
            return call(name.data(), handle, target, first..., arguments...,
                        static_cast<cl_uint>(waits.size()), waits.empty() ? nullptr : waits.data(), &point,
                        command_out);
        };
        const bool has_properties =
            version >= CL_MAKE_VERSION(0, 9, 5) || name == "clCommandNDRangeKernelKHR";
        require(has_properties ? with(properties) : with());
        return point;
    }

    cl_uint launch(cl_kernel kernel, std::size_t items, const SyncPoints& waits = {}) {
        return record("clCommandNDRangeKernelKHR", waits, kernel, 1U, nullptr, &items, nullptr);
    }

    cl_uint fill(cl_mem buffer, cl_int value, std::size_t ints, const SyncPoints& waits = {}) {
        return record("clCommandFillBufferKHR", waits, buffer, &value, sizeof value, std::size_t{0},
                      ints * sizeof value);
    }

    cl_uint copy(cl_mem from, cl_mem to, std::size_t ints, const SyncPoints& waits = {}) {
        return record("clCommandCopyBufferKHR", waits, from, to, std::size_t{0}, std::size_t{0},
                      ints * sizeof(cl_int));
    }

    void finalize() const { require(call("clFinalizeCommandBufferKHR", handle)); }

    cl_int enqueue(cl_event after = nullptr, cl_event* event = nullptr, cl_command_queue on = nullptr) const {
        return call("clEnqueueCommandBufferKHR", on != nullptr ? 1U : 0U, on != nullptr ? &on : nullptr,
                    handle, after != nullptr ? 1U : 0U, after != nullptr ? &after : nullptr, event);
    }

    [[nodiscard]] cl_uint state() const {
        cl_uint state = 0;
        require(call("clGetCommandBufferInfoKHR", handle, 0x1297U, sizeof state, &state, nullptr));
        return state;
    }

    const cl_version version = version_of("cl_khr_command_buffer");
    void* handle = nullptr;
    cl_command_queue target = nullptr;  ///< Of the next commands, where there are several.
    const cl_ulong* properties = nullptr;
    void** command_out = nullptr;  ///< For their mutable handles.
};

}  // namespace small_programs
