#include "checks/host_memory/sizes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "checks/common/fault.hpp"
#include "checks/common/wording.hpp"
#include "checks/host_memory/blocks.hpp"
#include "intercept/query.hpp"

namespace clarion::checks::host_memory {

using namespace intercept;
using namespace common;

namespace {

/// Where the driver puts an answer's size if the program does not want it.
thread_local std::size_t unwanted_size = 0;

void refuse_overrun(Call& call, cl_int status, std::string_view pointer, std::string_view verb,
                    std::size_t bytes, const Shortfall& shortfall) {
    CallFault fault{
        .kind = "host-memory",
        .title = shortfall.freed ? "use of freed host memory" : "host memory too small",
        .cause = fmt::format("it would {} {} at {}, which points {}", verb,
                             bytes == SIZE_MAX ? "more bytes than size_t counts" : count_of(bytes, "byte"),
                             pointer, shortfall.target)};
    if (shortfall.freed) fault.places = {{"freed", *shortfall.freed}};
    refuse(call, status, fault);
}

std::string quoted_name(Param parameter) {
    return fmt::format("'{}'", name_of(parameter));
}

/// Programs probe for the largest buffer so, and the driver refuses it unread.
bool is_oversized_buffer(const Call& call) {
    if (!call.has(Param::host_ptr) || !call.has(Param::size)) return false;
    return std::ranges::all_of(devices_of(call.get<cl_context>(Param::context)), [&](cl_device_id device) {
        return call.get(Param::size) > ask_device<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    });
}

/// The last three parameters of a clGet...Info, or of a function that fills an array.
struct Query {
    Param capacity;
    Param values;
    Param count;
    std::size_t unit;  ///< The bytes of what those count.
};

std::optional<Query> query_of(const Call& call) {
    std::size_t unit = 1;
    if (call.has(Param::platforms) || call.has(Param::out_devices) || call.has(Param::kernels) ||
        call.function.api == Api::clGetDeviceIDs) {
        unit = sizeof(void*);
    } else if (call.has(Param::image_formats)) {
        unit = sizeof(cl_image_format);
    } else if (!call.has(Param::param_value_size_ret)) {
        return {};
    }
    const auto last = call.function.parameters.rbegin();
    const Query query{last[2].parameter, last[1].parameter, last[0].parameter, unit};
    return call.get(query.values) != 0 && call.get(query.capacity) != 0 ? std::optional(query) : std::nullopt;
}

/// 0 where the query fails.
std::size_t answer_length(const Call& call, const Query& query) {
    std::size_t bytes = 0;
    cl_uint elements = 0;
    const Word count = query.unit == 1 ? to_word(&bytes) : to_word(&elements);
    const bool is_answered =
        call.again_with({{query.capacity, 0}, {query.values, 0}, {query.count, count}}).forward();
    return is_answered ? bytes + elements : 0;
}

/// A driver writes its answer, however much room it is promised. So a false promise is a fault only where
/// this answer does not fit.
void check_capacity(Call& call, const Query& query) {
    const std::size_t capacity = call.get(query.capacity);
    const auto shortfall = shortfall_at(call.get(query.values), capacity * query.unit);
    if (!shortfall) return;
    const std::size_t length = answer_length(call, query);
    // A list is cut short to fit. A longer value fails the call, as do more objects than it may create.
    const bool needs_all = query.unit == 1 || call.has(Param::kernels) || call.has(Param::out_devices);
    const std::size_t written = needs_all && length > capacity ? 0 : std::min(length, capacity) * query.unit;
    if (written > shortfall->room)
        return refuse_overrun(call, CL_INVALID_VALUE, quoted_name(query.values), "write", written,
                              *shortfall);
    if (written == 0) return;
    call.substitute(query.capacity, shortfall->room / query.unit);  // Some drivers clear the rest.
    report_aside(call,
                 {.kind = "host-memory",
                  .title = "query promises more room than it has",
                  .cause = fmt::format("{} is {}, but {} points {}; this answer fits, a longer one would not",
                                       quoted_name(query.capacity), capacity, quoted_name(query.values),
                                       shortfall->target),
                  .is_note = true});
}

void check_binaries(Call& call) {
    const auto sizes = ask_list<std::size_t>(driver.clGetProgramInfo, call.get<cl_program>(Param::program),
                                             CL_PROGRAM_BINARY_SIZES);
    if (call.get(Param::param_value_size) < sizes.size() * sizeof(void*)) return;
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        const Word binary = to_word(call.get<void* const*>(Param::param_value)[index]);
        if (binary == 0 || sizes[index] == 0) continue;
        if (const auto shortfall = shortfall_at(binary, sizes[index])) {
            return refuse_overrun(call, CL_INVALID_VALUE, fmt::format("param_value[{}]", index), "write",
                                  sizes[index], *shortfall);
        }
    }
}

bool is_short_text(const unsigned char* value) {
    return std::all_of(value, value + 3, [](unsigned char letter) { return std::isprint(letter) != 0; }) &&
           value[3] == 0;
}

}  // namespace

void check_span(Call& call, const HostSpan& span) {
    const auto shortfall = shortfall_at(span.begin, span.size());
    if (!shortfall || is_oversized_buffer(call)) return;
    const cl_int status = span.parameter == Param::host_ptr    ? CL_INVALID_HOST_PTR
                          : span.parameter == Param::arg_value ? CL_INVALID_ARG_VALUE
                                                               : CL_INVALID_VALUE;
    const bool is_kept =
        span.parameter == Param::host_ptr && (call.get(Param::flags) & CL_MEM_USE_HOST_PTR) != 0;
    const std::string name =
        quoted_name(span.parameter) + (call.has(Param::host_origin) ? " plus 'host_origin'" : "");
    refuse_overrun(call, status, name,
                   is_kept           ? "use"
                   : span.is_written ? "write"
                                     : "read",
                   span.size(), *shortfall);
}

void check_query(Call& call) {
    const auto query = query_of(call);
    if (!query) return;
    check_capacity(call, *query);
    if (call.has_ended || query->unit != 1) return;
    if (call.function.api == Api::clGetProgramInfo && call.get(Param::param_name) == CL_PROGRAM_BINARIES)
        return check_binaries(call);
    unwanted_size = 0;
    if (call.get(query->capacity) == sizeof(cl_ulong) && call.get(query->count) == 0)
        call.substitute(query->count, &unwanted_size);
}

void check_answer(Call& call) {
    if (!call.has(Param::param_value_size_ret) || !call.reached_driver || call.status != CL_SUCCESS ||
        call.get(Param::param_value_size) != sizeof(cl_ulong))
        return;
    const auto* value = call.get<const unsigned char*>(Param::param_value);
    const auto* size = call.get<const std::size_t*>(Param::param_value_size_ret);
    const std::size_t answered = size != nullptr ? *size : std::exchange(unwanted_size, 0);
    if (value == nullptr || answered != sizeof(cl_uint) || is_short_text(value)) return;
    report_aside(call, {.kind = "host-memory",
                        .title = "query into a wider variable",
                        .cause = fmt::format(
                            "the answer to {:#x} has 4 bytes, but 'param_value_size' is 8; the other 4 "
                            "keep what they held, so use a type of the answer's size",
                            call.get(Param::param_name)),
                        .variant = std::to_string(call.get(Param::param_name)),
                        .is_note = true});
}

}  // namespace clarion::checks::host_memory
