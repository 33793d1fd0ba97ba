#include "intercept/call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "base/status.hpp"
#include "intercept/wording.hpp"

namespace clarion::intercept {

namespace {

/// Whether the function reports through errcode_ret.
bool has_status_out(const Function& function) {
    return !function.parameters.empty() && function.parameters.back().form == Slot::Form::status_out;
}

void set_status(Call& call, cl_int status) {
    call.is_done = true;
    call.status = status;
    if (has_status_out(call.function)) {
        if (auto* out = from_word<cl_int*>(call.arguments[call.function.parameters.size() - 1]))
            *out = status;
    } else if (call.function.result.form == Slot::Form::signed_number) {
        call.result = to_word(status);
    }
}

/// A program that wraps OpenCL makes all its calls from a few places, so faults of one place are told apart
/// by their words. Numbers change from one turn of a loop to the next.
std::string without_numbers(std::string_view text) {
    std::string words;
    bool is_in_number = false;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        is_in_number = std::isdigit(code) != 0 || (is_in_number && std::isalpha(code) != 0);
        if (!is_in_number) words += letter;
    }
    return words;
}

std::string kernel_of(const Call& call) {
    for (const auto& object : call.objects) {
        if (object && object->type == ObjectType::kernel) return static_cast<const Kernel&>(*object).name;
    }
    return {};
}

}  // namespace

Call::Call(const Function& called, std::span<const Word> given) : function(called) {
    std::ranges::copy(given, arguments.begin());
}

bool Call::has(std::string_view name) const {
    return std::ranges::find(function.parameters, name, &Slot::name) != function.parameters.end();
}

std::size_t Call::index_of(std::string_view name) const {
    for (std::size_t index = 0; index < function.parameters.size(); ++index) {
        if (function.parameters[index].name == name) return index;
    }
    throw std::logic_error(fmt::format("{} has no parameter '{}'", function.name, name));
}

std::span<void* const> Call::handles(std::size_t index) const {
    auto* first = from_word<void* const*>(arguments[index]);
    return {first, first != nullptr ? from_word<std::size_t>(arguments[index - 1]) : 0};
}

bool Call::forward() {
    cl_int outcome = CL_SUCCESS;
    auto passed = arguments;
    if (has_status_out(function)) passed[function.parameters.size() - 1] = to_word(&outcome);
    result = function.call_driver(passed.data());
    set_status(*this,
               function.result.form == Slot::Form::signed_number ? from_word<cl_int>(result) : outcome);
    return status == CL_SUCCESS;
}

void Call::refuse(cl_int refusal, const Fault& fault) {
    set_status(*this, refusal);
    is_explained = true;
    const bool has_status = has_status_out(function) || function.result.form == Slot::Form::signed_number;
    record(fault, fmt::format("{} was stopped{}: {}", function.name,
                              has_status ? " with " + status_name(refusal) : "", fault.cause));
}

void Call::report_failure(const Fault& fault) {
    is_explained = true;
    record(fault, fault
                      ? fmt::format("{} failed with {}: {}", function.name, status_name(status), fault.cause)
                      : base::describe_failure(status, function.name, describe_arguments(*this)));
}

void Call::report(const Fault& fault) {
    is_explained = true;
    report_aside(fault);
}

void Call::report_aside(const Fault& fault) {
    record(fault, fmt::format("{}: {}", function.name, fault.cause));
}

const CallStack& Call::stack() {
    if (!std::exchange(has_stack_, true)) stack_ = CallStack::here();
    return stack_;
}

void Call::record(const Fault& fault, std::string message) {
    const std::string kernel = kernel_of(*this);
    const bool is_launch = function.name == "clEnqueueNDRangeKernel" || function.name == "clEnqueueTask";
    std::vector<HostPlace> places{{is_launch ? "launched" : "called", stack()}};
    places.insert(places.end(), fault.places.begin(), fault.places.end());
    journal::record(
        {.kind = fault.kind,
         .is_note = fault.is_note,
         .title = fault.title.empty() ? "failed call" : fault.title,
         .kernel = kernel,
         .line = fault.line,
         .message = std::move(message),
         .log = fault.log},
        places,
        fmt::format("{} {} {} {}", function.name, status, without_numbers(fault.cause), fault.variant));
}

}  // namespace clarion::intercept
