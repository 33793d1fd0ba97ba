#include "intercept/source_fallback/source_fallback.hpp"

#include <algorithm>

#include "intercept/query.hpp"
#include "intercept/source_fallback/rehearsal.hpp"

namespace clarion::intercept {

namespace {

/// From a refusal until the source comes.
thread_local bool is_falling_back = false;

void refuse_binary(Call& call) {
    if (auto* statuses = call.get<cl_int*>(Param::binary_status))
        std::fill_n(statuses, call.get(Param::num_devices), CL_INVALID_BINARY);
    call.end_with(CL_INVALID_BINARY);
    call.is_explained = true;
    is_falling_back = true;
}

bool uses_null_program(const Call& call) {
    return call.has(Param::program) && call.get(Param::program) == 0;
}

/// Builds and releases the program. Sorted; empty if it does not build.
std::vector<std::string> kernels_in(cl_program program, std::span<const cl_device_id> devices,
                                    const std::string& options) {
    if (program == nullptr) return {};
    std::vector<std::string> names;
    if (driver.clBuildProgram(program, static_cast<cl_uint>(devices.size()), devices.data(), options.c_str(),
                              nullptr, nullptr) == CL_SUCCESS)
        names = kernel_names_of(program);
    driver.clReleaseProgram(program);
    std::ranges::sort(names);
    return names;
}

/// A program may also do without the binary and go on to other kernels, or have source that does not build
/// here.
bool builds_same_kernels(const Call& call, const char* source, const std::string& options) {
    const auto devices = call.list<cl_device_id>(Param::device_list);
    Call load = call.again_with({{Param::binary_status, 0}, {Param::errcode_ret, 0}});
    load.forward();
    const auto wanted = kernels_in(from_word<cl_program>(load.result), devices, options);
    auto* context = call.get<cl_context>(Param::context);
    // Some compilers print their warnings.
    return !wanted.empty() &&
           wanted == kernels_in(driver.clCreateProgramWithSource(context, 1, &source, nullptr, nullptr),
                                devices, options + " -w");
}

}  // namespace

bool refuse_if_source_follows(Call& call) {
    const std::string outcome = rehearse();
    if (!is_rehearsal) {
        const std::size_t end_of_options = outcome.find('\0');
        if (end_of_options == std::string::npos ||
            !builds_same_kernels(call, &outcome[end_of_options + 1], outcome.substr(0, end_of_options)))
            return false;
    }
    refuse_binary(call);
    return !is_rehearsal;
}

bool refuse_unknown_binary(Call& call, const std::function<bool(std::string_view)>& is_known) {
    const auto* binaries = call.get<const char* const*>(Param::binaries);
    const auto* lengths = call.get<const std::size_t*>(Param::lengths);
    if (binaries == nullptr || lengths == nullptr || base::environment(keep_binaries) == "1") return false;
    for (std::size_t index = 0; index < call.list(Param::device_list).size(); ++index) {
        if (binaries[index] == nullptr) return false;
        if (!is_known({binaries[index], lengths[index]})) return refuse_if_source_follows(call);
    }
    return false;
}

std::vector<std::pair<cl_device_id, std::string_view>> binaries_fetched_by(const Call& call) {
    if (call.function.api != Api::clGetProgramInfo || call.status != CL_SUCCESS || !call.objects[0] ||
        call.get(Param::param_name) != CL_PROGRAM_BINARIES || call.get(Param::param_value) == 0)
        return {};
    const auto* binaries = call.get<const char* const*>(Param::param_value);
    auto* program = call.get<cl_program>(Param::program);
    const std::vector<cl_device_id> devices = devices_of(program);
    const auto sizes = ask_list<std::size_t>(driver.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    const std::size_t count =
        std::min({devices.size(), sizes.size(), call.get(Param::param_value_size) / sizeof(char*)});
    std::vector<std::pair<cl_device_id, std::string_view>> fetched;
    for (std::size_t index = 0; index < count; ++index) {
        if (binaries[index] != nullptr && sizes[index] != 0)
            fetched.emplace_back(devices[index], std::string_view(binaries[index], sizes[index]));
    }
    return fetched;
}

void excuse_refusal(Call& call) {
    if (call.function.api == Api::clCreateProgramWithSource) is_falling_back = false;
    if (uses_null_program(call) && is_falling_back) call.is_explained = true;
}

/// The driver's threads are gone, so it gets only what needs none.
void answer_in_rehearsal(Call& call) {
    const std::string_view name = call.function.name;
    if (uses_null_program(call)) return call.end_with(CL_INVALID_PROGRAM);
    if (name.starts_with("clRetain") || name.starts_with("clRelease")) return call.end_with(CL_SUCCESS);
    if (call.function.api == Api::clCreateProgramWithSource ||
        (name.starts_with("clGet") && !call.has(Param::event))) {
        call.forward();
        return;
    }
    if (call.function.api != Api::clBuildProgram && call.function.api != Api::clCompileProgram)
        end_rehearsal();
    const char* options = call.get<const char*>(Param::options);
    end_rehearsal(std::string(options != nullptr ? options : "") + '\0' +
                  ask_text(driver.clGetProgramInfo, call.get<cl_program>(Param::program), CL_PROGRAM_SOURCE));
}

}  // namespace clarion::intercept
