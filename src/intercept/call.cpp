#include "intercept/call.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "channel/clock.hpp"

namespace clarion::intercept {

namespace {

/// Whether the function reports through errcode_ret.
bool has_status_out(const Function& function) {
    return !function.parameters.empty() && function.parameters.back().form == Slot::Form::status_out;
}

}  // namespace

void Function::set_parameters(std::vector<Slot> slots) {
    parameters = std::move(slots);
    positions.fill(absent);
    std::uint8_t position = 0;
    for (const Slot& slot : parameters) positions[static_cast<std::size_t>(slot.parameter)] = position++;
}

Call Call::again_with(std::initializer_list<std::pair<Param, Word>> changes) const {
    Words changed = arguments;
    for (const auto& [parameter, value] : changes) changed[index_of(parameter)] = value;
    return {function, changed};
}

void Call::throw_for_lack_of(Param parameter) const {
    throw std::logic_error(fmt::format("{} has no parameter '{}'", function.name, name_of(parameter)));
}

void Call::request_event() {
    if (event_out() == nullptr) substitute(Param::event, &requested_event_);
}

bool Call::forward() {
    if (has_ended) return status == CL_SUCCESS;
    cl_int outcome = CL_SUCCESS;
    if (has_status_out(function)) passed_[function.parameters.size() - 1] = to_word(&outcome);
    if (is_timed) began = channel::now();
    result = function.call_driver(function, passed_.data());
    if (is_timed) ended = channel::now();
    reached_driver = true;
    end_with(function.result.form == Slot::Form::signed_number ? from_word<cl_int>(result) : outcome);
    return status == CL_SUCCESS;
}

void Call::end_with(cl_int outcome) {
    has_ended = true;
    status = outcome;
    if (has_status_out(function)) {
        if (auto* out = from_word<cl_int*>(arguments[function.parameters.size() - 1])) *out = outcome;
    } else if (has_status()) {
        result = to_word(outcome);
    }
}

bool Call::has_status() const {
    return has_status_out(function) || function.result.form == Slot::Form::signed_number;
}

const channel::CallStack& Call::stack() {
    if (!stack_) stack_ = channel::CallStack::here();
    return *stack_;
}

void Call::set_origin(const channel::CallStack& recorded,
                      std::shared_ptr<const channel::CallStack> replayed) {
    stack_ = recorded;
    enqueued = std::move(replayed);
}

}  // namespace clarion::intercept
