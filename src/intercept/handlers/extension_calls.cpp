#include "intercept/handlers/extension_calls.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "intercept/command_buffers/command_buffer.hpp"
#include "intercept/handlers/handlers.hpp"
#include "intercept/mirror/bypass.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/tool.hpp"

namespace clarion::intercept {

namespace {

bool mentions_any(std::string_view name, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words,
                               [name](auto word) { return name.find(word) != std::string_view::npos; });
}

bool succeeded(const ExtensionCall& call) {
    return static_cast<cl_int>(call.result) == CL_SUCCESS;
}

std::shared_ptr<Kernel> kernel_at(const ExtensionCall& call, std::size_t position) {
    return std::dynamic_pointer_cast<Kernel>(find_object(from_word<void*>(call.arguments[position])));
}

bool changes_command_buffer(std::string_view function) {
    return function.starts_with("clCommand") || function.starts_with("clUpdateMutable");
}

/// Every such function starts with the command buffer.
void account_for_change(const ExtensionCall& call) {
    const auto buffer =
        std::dynamic_pointer_cast<CommandBuffer>(find_object(from_word<void*>(call.arguments[0])));
    if (buffer && succeeded(call)) buffer->give_up(fmt::format("that {} changed", call.name));
}

void account_for_command(const ExtensionCall& call) {
    if (!succeeded(call)) return;
    if (mentions_any(call.name, {"Kernel", "Task", "CommandBuffer", "Recording", "Graph"}))
        notify(&Tool::unseen_launch, "", fmt::format("it was queued by {}", call.name));
    account_for_unseen_command(call.name);
}

/// Every vendor's setters start with the kernel, and go on with the index if they take one.
void account_for_setting(const ExtensionCall& call) {
    const auto kernel = succeeded(call) ? kernel_at(call, 0) : nullptr;
    if (!kernel) return;
    const auto index = static_cast<cl_uint>(call.arguments[1]);
    if (mentions_any(call.name, {"SetKernelArg"}) && index < kernel->parameters.size()) {
        kernel->set_argument(
            index, {.form = KernelArgument::Form::set_by_extension, .extension = std::string(call.name)});
    } else {
        const auto lock = lock_objects();
        kernel->extension = call.name;
    }
}

/// For a function that does not return the handles that it makes or retains.
void allow_types_named_by(std::string_view function) {
    constexpr std::array<std::pair<std::string_view, ObjectType>, 9> types{{
        {"Device", ObjectType::device},
        {"Context", ObjectType::context},
        {"Queue", ObjectType::queue},
        {"Mem", ObjectType::memory},
        {"Sampler", ObjectType::sampler},
        {"Accelerator", ObjectType::sampler},
        {"Program", ObjectType::program},
        {"Kernel", ObjectType::kernel},
        {"Event", ObjectType::event},
    }};
    for (const auto& [word, type] : types) {
        if (mentions_any(function, {word})) allow_unseen(type);
    }
}

}  // namespace

bool needs_wrapper(std::string_view function) {
    return may_hide_launches(function) ||
           mentions_any(function, {"Enqueue", "Create", "Import", "Retain", "Alloc"});
}

bool may_hide_launches(std::string_view function) {
    return changes_command_buffer(function) ||
           mentions_any(function, {"SetKernel", "NDRangeKernel", "Remap"});
}

void account_for_unseen_command(std::string_view function) {
    allow_unseen(ObjectType::event);
    unseen().commands = true;
    notify(&Tool::unseen_command);
    if (mentions_any(function, {"Buffer"})) unseen().writes = true;
    announce_wait();
}

void account_for(const ExtensionCall& call) {
    if (changes_command_buffer(call.name)) {
        account_for_change(call);
    } else if (mentions_any(call.name, {"Enqueue"})) {
        account_for_command(call);
    } else if (mentions_any(call.name, {"SetKernel"})) {
        account_for_setting(call);
    } else if (mentions_any(call.name, {"Alloc"})) {
        allow_unseen(ObjectType::svm);
    } else if (mentions_any(call.name, {"Retain", "CreateSubDevices", "CreateKernels"})) {
        allow_types_named_by(call.name);
    } else if (mentions_any(call.name, {"Create", "Import", "Remap"})) {
        const auto lock = lock_objects();
        unseen().handles.insert(from_word<const void*>(call.result));
    }
}

}  // namespace clarion::intercept
