// Reports a build, compile or link that failed, with the compiler's first error.

#include <fmt/core.h>

#include "base/text.hpp"
#include "checks/builds/build_log.hpp"
#include "checks/builds/retries.hpp"
#include "checks/common/wording.hpp"
#include "intercept/handlers/build_callback.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"
#include "intercept/tool.hpp"

namespace clarion::checks::builds {

using namespace intercept;
using namespace common;

namespace {

std::string log_of(cl_program program, const std::vector<cl_device_id>& devices) {
    if (devices.empty()) return {};
    cl_device_id failed = first_failed_device(program, devices);
    return base::trim(ask_text(driver.clGetProgramBuildInfo, program, failed != nullptr ? failed : devices[0],
                               CL_PROGRAM_BUILD_LOG));
}

/// Where a failed link returns no program, only a callback is shown the one that holds the log.
std::string log_of_repeated_link(const Call& call) {
    Call again =
        call.again_with({{Param::pfn_notify, to_word(+[](cl_program, void*) {})}, {Param::errcode_ret, 0}});
    const BuildCallback callback(again);
    if (again.result != 0) driver.clReleaseProgram(from_word<cl_program>(again.result));
    if (callback.program() == nullptr) return {};
    return log_of(callback.program(), target_devices(call, callback.program()));
}

Recorded report_build(Call& call, const Build& build, const Code& code) {
    const std::string log =
        build.program != nullptr ? log_of(build.program, build.devices) : log_of_repeated_link(call);
    channel::journal::record_source(code.source, code.source_given);
    CompilerError error = first_error(log, code, build);
    if (is_about_options(call.status)) {
        error.message = fmt::format("the driver does not take the options \"{}\"", build.options);
    } else {
        if (error.message.empty()) error.message = log.empty() ? "the driver gave no log" : "see the log";
        if (const std::string options = base::trim(build.options); !options.empty())
            error.message += fmt::format(", with the options \"{}\"", options);
    }
    const CallFault fault{.kind = "build-failed",
                          .title = build.step == Build::Step::link ? "failed link" : "failed build",
                          .cause = error.message,
                          .line = error.line,
                          .log = log};
    return call.status == CL_SUCCESS ? report(call, fault) : report_failure(call, fault);
}

CallFault binary_fault(const Call& call) {
    const auto devices = call.list<cl_device_id>(Param::device_list);
    const auto* lengths = call.get<const std::size_t*>(Param::lengths);
    if (devices.size() != 1 || lengths == nullptr) return {};
    return {.cause = fmt::format("the {} given are no binary for {}", count_of(lengths[0], "byte"),
                                 describe_device(devices[0]))};
}

std::string sources_of(const Build& build) {
    std::string sources;
    for (const auto& input : build.inputs) sources += input->source;
    return sources;
}

class BuildCheck final : public Tool {
    void program_built(Call& call, const Build& build, Code& code) override {
        if (code.build_failed) {
            remember_failure(report_build(call, build, code), sources_of(build));
        } else if (build.step == Build::Step::build || build.step == Build::Step::link) {
            excuse_failures(build, code);
        }
    }

    void after_call(Call& call) override {
        const Api api = call.function.api;
        if (api == Api::clCreateProgramWithBinary && call.status == CL_INVALID_BINARY && !call.is_explained) {
            remember_failure(report_failure(call, binary_fault(call)), "");
        } else if (api == Api::clCreateKernel || api == Api::clCreateKernelsInProgram) {
            const auto* program = call.object<Program>(Param::program);
            if (program != nullptr && code_of(*program)->build_failed) forget_failures();
        } else if (call.function.command == CommandType::launch) {
            forget_failures();
        }
    }
};

}  // namespace

std::unique_ptr<Tool> make_tool() {
    return std::make_unique<BuildCheck>();
}

}  // namespace clarion::checks::builds
