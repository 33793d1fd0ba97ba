#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "intercept/build_callback.hpp"
#include "intercept/build_log.hpp"
#include "intercept/handlers.hpp"
#include "intercept/mirror.hpp"
#include "intercept/query.hpp"
#include "intercept/registry.hpp"
#include "intercept/wording.hpp"

namespace clarion::intercept {

namespace {

using Devices = std::vector<cl_device_id>;

std::size_t mix(std::size_t identity, std::string_view more) {
    return identity * 31 + std::hash<std::string_view>{}(more);
}

std::shared_ptr<const Code> code_of(cl_program program) {
    return check::code_of(static_cast<Program&>(*known_object(ObjectType::program, program)));
}

void set_code(Object& program, Code code) {
    std::shared_ptr<const Code> other = std::make_shared<Code>(std::move(code));
    const auto lock = lock_objects();
    static_cast<Program&>(program).code.swap(other);
}

void set_twin(Code& code, const Devices& devices, const std::shared_ptr<TwinProgram>& twin) {
    for (cl_device_id device : devices) {
        std::erase_if(code.twins, [&](const auto& entry) { return entry.first == device; });
        code.twins.emplace(code.twins.begin(), device, twin);
    }
}

std::shared_ptr<TwinContext> twin_context(cl_context handle) {
    const auto context = std::static_pointer_cast<Context>(known_object(ObjectType::context, handle));
    if (const auto lock = lock_objects(); context->twin) return context->twin;
    const auto made = make_twin_context(handle);
    const auto lock = lock_objects();
    if (!context->twin) context->twin = made;
    return context->twin;
}

Devices target_devices(const Call& call, cl_program program) {
    const auto listed = call.list<cl_device_id>("device_list");
    return listed.empty() ? devices_of(program) : Devices(listed.begin(), listed.end());
}

std::string options_of(const Call& call) {
    const char* options = call.get<const char*>("options");
    return options != nullptr ? options : "";
}

SourceBuild source_build(const Call& call, const Code& code) {
    SourceBuild build{code.source, options_of(call), {}, call.has("input_headers")};
    if (!build.compile_only) return build;
    const auto* name = call.get<const char* const*>("header_include_names");
    for (cl_program header : call.list<cl_program>("input_headers")) {
        build.headers.emplace_back(*name++, code_of(header)->source);
    }
    return build;
}

bool is_about_options(cl_int status) {
    return status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS ||
           status == CL_INVALID_LINKER_OPTIONS;
}

/// If not, the call itself was wrong.
bool reached_compiler(cl_int status) {
    return status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE ||
           status == CL_COMPILE_PROGRAM_FAILURE || status == CL_LINK_PROGRAM_FAILURE ||
           is_about_options(status);
}

/// A build with a callback may fail and yet return CL_SUCCESS.
cl_device_id first_failed_device(cl_program program, const Devices& devices) {
    const auto failed = std::ranges::find_if(devices, [&](cl_device_id device) {
        return ask<cl_build_status>(driver.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS) ==
               CL_BUILD_ERROR;
    });
    return failed != devices.end() ? *failed : nullptr;
}

std::string log_of(cl_program program, const Devices& devices) {
    if (devices.empty()) return {};
    cl_device_id failed = first_failed_device(program, devices);
    return base::trim(ask_text(driver.clGetProgramBuildInfo, program, failed != nullptr ? failed : devices[0],
                               CL_PROGRAM_BUILD_LOG));
}

void report_failed_build(Call& call, const std::string& log, const SourceBuild& build) {
    CompilerError error = first_error(log, build);
    if (is_about_options(call.status)) {
        error.message = fmt::format("the driver does not take the options \"{}\"", build.options);
    } else if (error.message.empty()) {
        error.message = log.empty() ? "the driver gave no log" : "see the log";
    }
    const Fault fault{.kind = "build-failed",
                      .title = call.has("input_programs") ? "failed link" : "failed build",
                      .cause = error.message,

                      .line = error.line,
                      .log = log};
    if (call.status == CL_SUCCESS) {
        call.report(fault);
    } else {
        call.report_failure(fault);
    }
}

/// Where a failed link returns no program, only a callback is shown the one that holds the log.
std::string log_of_repeated_link(const Call& call) {
    Call again(call.function, call.arguments);
    again.arguments[call.index_of("pfn_notify")] = to_word(+[](cl_program, void*) {});
    again.arguments[call.index_of("errcode_ret")] = 0;
    const BuildCallback callback(again);
    if (again.result != 0) driver.clReleaseProgram(from_word<cl_program>(again.result));
    if (callback.program() == nullptr) return {};
    return log_of(callback.program(), target_devices(call, callback.program()));
}

Code linked_code(const Call& call, const Devices& devices) {
    Code code{.identity = mix(0, options_of(call))};
    std::vector<std::shared_ptr<TwinProgram>> inputs;
    for (cl_program program : call.list<cl_program>("input_programs")) {
        const auto input = code_of(program);
        const auto twin = input->twin_for(devices.empty() ? nullptr : devices[0]);
        inputs.push_back(twin ? twin : no_twin("part of its program was made by an extension function"));
        code.identity = code.identity * 31 + input->identity;
        code.source += input->source;
    }
    set_twin(code, devices,
             twin_of_link(twin_context(call.get<cl_context>("context")), devices, options_of(call), inputs));
    return code;
}

}  // namespace

void create_program_with_source(Call& call) {
    if (!call.forward()) return;
    const auto* strings = call.get<const char* const*>("strings");
    const auto* lengths = call.get<const std::size_t*>("lengths");
    Code code{.has_source = true};
    for (std::size_t piece = 0; piece < call.get("count"); ++piece) {
        const bool has_length = lengths != nullptr && lengths[piece] != 0;
        code.source += has_length ? std::string_view(strings[piece], lengths[piece]) : strings[piece];
    }
    // Programs often count the terminator into a length.
    code.source.erase(code.source.find_last_not_of('\0') + 1);
    code.identity = mix(0, code.source);
    set_code(*mirror_result(call), std::move(code));
}

void create_program_with_binary(Call& call) {
    if (!call.forward()) return;
    const auto program = mirror_result(call);
    const Devices devices = target_devices(call, from_word<cl_program>(call.result));
    Code code;
    std::vector<std::string_view> binaries;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        binaries.emplace_back(call.get<const char* const*>("binaries")[index],
                              call.get<const std::size_t*>("lengths")[index]);
        code.identity = mix(code.identity, binaries.back());
    }
    set_twin(code, devices, twin_of_binaries(twin_context(program->context), devices, binaries));
    set_code(*program, std::move(code));
}

void create_program_without_source(Call& call) {
    if (!call.forward()) return;
    const bool is_il = call.has("il");
    Code code{.identity = mix(0, is_il ? std::string_view(call.get<const char*>("il"), call.get("length"))
                                       : call.get<const char*>("kernel_names"))};
    set_twin(code, {nullptr},
             no_twin(is_il ? "its program came as SPIR-V, with no source" : "it is built into the device"));
    set_code(*mirror_result(call), std::move(code));
}

void build_program(Call& call) {
    const BuildCallback callback(call);
    auto* program = call.object<Program>("program");
    if (program == nullptr || !reached_compiler(call.status)) return;
    auto* handle = call.get<cl_program>("program");
    const Devices devices = target_devices(call, handle);
    Code code = *check::code_of(*program);
    const SourceBuild build = source_build(call, code);
    code.identity = mix(code.identity, build.options);
    code.build_failed = call.status != CL_SUCCESS ||
                        (callback.program() != nullptr && first_failed_device(handle, devices) != nullptr);
    if (code.build_failed) {
        report_failed_build(call, log_of(handle, devices), build);
    } else if (code.has_source) {
        set_twin(code, devices, twin_of_source(twin_context(program->context), devices, build));
    }
    set_code(*program, std::move(code));
}

void link_program(Call& call) {
    std::shared_ptr<Object> lent_to_callback;
    {
        const BuildCallback callback(call);
        auto program = mirror_result(call);
        if (!program && callback.program() != nullptr) {
            program = lent_to_callback = mirror(ObjectType::program, callback.program(), Origin::adopted);
        }
        if (!reached_compiler(call.status)) return;
        auto* handle = program ? static_cast<cl_program>(program->handle) : nullptr;
        const Devices devices = program ? target_devices(call, handle) : Devices{};
        if (call.status == CL_SUCCESS && first_failed_device(handle, devices) == nullptr) {
            set_code(*program, linked_code(call, devices));
        } else {
            if (program) set_code(*program, {.build_failed = true});
            report_failed_build(call, program ? log_of(handle, devices) : log_of_repeated_link(call),
                                {.options = options_of(call)});
        }
    }
    if (lent_to_callback) release_reference(lent_to_callback);
}

void get_program_info(Call& call) {
    if (!call.forward() || call.get("param_name") != CL_PROGRAM_BINARIES) return;
    const auto* binaries = call.get<const char* const*>("param_value");
    if (binaries == nullptr) return;
    auto* program = call.get<cl_program>("program");
    const auto code = code_of(program);
    const Devices devices = devices_of(program);
    const auto sizes = ask_list<std::size_t>(driver.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    const std::size_t count =
        std::min({devices.size(), sizes.size(), call.get("param_value_size") / sizeof(char*)});
    for (std::size_t index = 0; index < count; ++index) {
        const auto twin = code->twin_for(devices[index]);
        if (twin && binaries[index] != nullptr && sizes[index] != 0) {
            remember_binary(*twin, devices[index], {binaries[index], sizes[index]});
        }
    }
}

}  // namespace clarion::intercept
