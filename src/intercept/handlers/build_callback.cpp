#include "intercept/handlers/build_callback.hpp"

#include <condition_variable>
#include <mutex>

namespace clarion::intercept {

using BuildFunction = void(CL_CALLBACK*)(cl_program, void*);

struct BuildCallback::State {
    BuildFunction function = nullptr;
    void* user_data = nullptr;
    std::shared_ptr<State> self;  ///< The driver's share, until it calls.
    std::mutex mutex;
    std::condition_variable changed;
    bool was_called = false;
    bool is_expected = true;
    cl_program program = nullptr;
};

namespace {

void CL_CALLBACK note_build_end(cl_program program, void* data) {
    const auto state = std::move(static_cast<BuildCallback::State*>(data)->self);
    std::unique_lock lock(state->mutex);
    if (!state->is_expected) {
        lock.unlock();
        state->function(program, state->user_data);
        return;
    }
    // PoCL destroys the program of a failed link as soon as this returns.
    if (program != nullptr) driver.clRetainProgram(program);
    state->program = program;
    state->was_called = true;
    state->changed.notify_one();
}

}  // namespace

BuildCallback::BuildCallback(Call& call) {
    const auto function = call.get<BuildFunction>(Param::pfn_notify);
    if (function == nullptr) {
        call.forward();
        return;
    }
    state_ = std::make_shared<State>();
    state_->function = function;
    state_->user_data = call.get<void*>(Param::user_data);
    state_->self = state_;
    call.substitute(Param::pfn_notify, &note_build_end);
    call.substitute(Param::user_data, state_.get());
    const bool has_begun = call.forward();

    std::unique_lock lock(state_->mutex);
    if (has_begun) state_->changed.wait(lock, [&] { return state_->was_called; });
    state_->is_expected = false;
    program_ = state_->program;
    if (!state_->was_called) {
        lock.unlock();
        state_.reset();
    }
}

BuildCallback::~BuildCallback() {
    if (!state_) return;
    state_->function(program_, state_->user_data);
    if (program_ != nullptr) driver.clReleaseProgram(program_);
}

}  // namespace clarion::intercept
