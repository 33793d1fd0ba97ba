#include <algorithm>

#include "intercept/handlers/build_callback.hpp"
#include "intercept/handlers/handlers.hpp"
#include "intercept/mirror/mirror.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"
#include "intercept/tool.hpp"

namespace clarion::intercept {

namespace {

using Step = Build::Step;

std::size_t mix(std::size_t identity, std::string_view more) {
    return identity * 31 + std::hash<std::string_view>{}(more);
}

void set_code(Object& program, std::shared_ptr<const Code> code) {
    const auto lock = lock_objects();
    static_cast<Program&>(program).code.swap(code);
}

/// `program` is null where a failed link gave none.
void announce(Call& call, const Build& build, const std::shared_ptr<Code>& code, Object* program) {
    notify(&Tool::program_built, call, build, *code);
    if (program != nullptr) set_code(*program, code);
}

Build describe_build(const Call& call, Step step, const Object* program) {
    Build build{step, call.objects[0]->context};
    if (program != nullptr) {
        build.program = static_cast<cl_program>(program->handle);
        build.devices = target_devices(call, build.program);
    }
    const char* options = call.has(Param::options) ? call.get<const char*>(Param::options) : nullptr;
    if (options != nullptr) build.options = options;
    return build;
}

/// The headers of a compile, or the inputs of a link.
std::vector<std::shared_ptr<const Code>> listed_code(const Call& call) {
    std::vector<std::shared_ptr<const Code>> listed;
    for (const auto& object : call.listed) {
        if (object->type == ObjectType::program) listed.push_back(code_of(static_cast<Program&>(*object)));
    }
    return listed;
}

/// If not, the call itself was wrong.
bool reached_compiler(cl_int status) {
    return status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE ||
           status == CL_COMPILE_PROGRAM_FAILURE || status == CL_LINK_PROGRAM_FAILURE ||
           is_about_options(status);
}

}  // namespace

std::vector<cl_device_id> target_devices(const Call& call, cl_program program) {
    if (!call.has(Param::device_list) || call.list(Param::device_list).empty()) return devices_of(program);
    const auto listed = call.list<cl_device_id>(Param::device_list);
    return {listed.begin(), listed.end()};
}

cl_device_id first_failed_device(cl_program program, const std::vector<cl_device_id>& devices) {
    const auto failed = std::ranges::find_if(devices, [&](cl_device_id device) {
        return ask<cl_build_status>(driver.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS) ==
               CL_BUILD_ERROR;
    });
    return failed != devices.end() ? *failed : nullptr;
}

bool is_about_options(cl_int status) {
    return status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS ||
           status == CL_INVALID_LINKER_OPTIONS;
}

void create_program_with_source(Call& call) {
    if (!call.forward()) return;
    const auto* strings = call.get<const char* const*>(Param::strings);
    const auto* lengths = call.get<const std::size_t*>(Param::lengths);
    const auto code = std::make_shared<Code>();
    code->has_source = true;
    code->source_given = call.stack();
    for (std::size_t piece = 0; piece < call.get(Param::count); ++piece) {
        code->string_starts.push_back(code->source.size());
        const bool has_length = lengths != nullptr && lengths[piece] != 0;
        code->source += has_length ? std::string_view(strings[piece], lengths[piece]) : strings[piece];
    }
    // Programs often count the terminator into a length.
    code->source.erase(code->source.find_last_not_of('\0') + 1);
    code->identity = mix(0, code->source);
    set_code(*mirror_result(call), code);
}

void create_program_with_binary(Call& call) {
    if (!call.forward()) return;
    const auto program = mirror_result(call);
    Build build = describe_build(call, Step::from_binaries, program.get());
    const auto code = std::make_shared<Code>();
    for (std::size_t index = 0; index < build.devices.size(); ++index) {
        build.binaries.emplace_back(call.get<const char* const*>(Param::binaries)[index],
                                    call.get<const std::size_t*>(Param::lengths)[index]);
        code->identity = mix(code->identity, build.binaries.back());
    }
    announce(call, build, code, program.get());
}

void create_program_without_source(Call& call) {
    if (!call.forward()) return;
    const auto program = mirror_result(call);
    const bool is_il = call.has(Param::il);
    const auto code = std::make_shared<Code>();
    code->identity =
        mix(0, is_il ? std::string_view(call.get<const char*>(Param::il), call.get(Param::length))
                     : call.get<const char*>(Param::kernel_names));
    announce(call, describe_build(call, is_il ? Step::from_il : Step::built_in, program.get()), code,
             program.get());
}

void build_program(Call& call) {
    const BuildCallback callback(call);
    auto* program = call.object<Program>(Param::program);
    if (program == nullptr || !reached_compiler(call.status)) return;
    Build build = describe_build(call, call.has(Param::input_headers) ? Step::compile : Step::build, program);
    for (const auto& header : listed_code(call)) {
        const auto* names = call.get<const char* const*>(Param::header_include_names);
        build.headers.emplace_back(names[build.headers.size()], header->source);
    }
    const Code& before = *build.inputs.emplace_back(code_of(*program));
    const auto code = std::make_shared<Code>();
    code->source = before.source;
    code->string_starts = before.string_starts;
    code->source_given = before.source_given;
    code->has_source = before.has_source;
    code->identity = mix(before.identity, build.options);
    code->build_failed =
        call.status != CL_SUCCESS ||
        (callback.program() != nullptr && first_failed_device(build.program, build.devices) != nullptr);
    announce(call, build, code, program);
}

void link_program(Call& call) {
    std::shared_ptr<Object> lent_to_callback;
    {
        const BuildCallback callback(call);
        auto program = mirror_result(call);
        if (!program && callback.program() != nullptr) {
            program = lent_to_callback = mirror(ObjectType::program, callback.program(), Tracking::adopted);
        }
        if (!reached_compiler(call.status) || !call.objects[0]) return;
        Build build = describe_build(call, Step::link, program.get());
        build.inputs = listed_code(call);
        const auto code = std::make_shared<Code>();
        code->build_failed =
            call.status != CL_SUCCESS || first_failed_device(build.program, build.devices) != nullptr;
        code->identity = mix(0, build.options);
        for (const auto& input : build.inputs) {
            code->identity = code->identity * 31 + input->identity;
            if (!code->build_failed) code->source += input->source;
        }
        announce(call, build, code, program.get());
    }
    if (lent_to_callback) release_reference(lent_to_callback);
}

}  // namespace clarion::intercept
