#include <fmt/core.h>

#include <clarion/context.hpp>

#include <map>
#include <mutex>

#include "base/files.hpp"
#include "base/system/paths.hpp"
#include "runtime/context_state.hpp"
#include "runtime/khronos.hpp"
#include "runtime/program/background.hpp"

namespace clarion {

using detail::check;
using detail::ContextState;

namespace {

std::shared_ptr<ContextState> open(const Device& device, const Staging& staging = {}) {
    detail::require_unforked();
    if (device.handle == nullptr) {
        throw ArgumentError("Context: the Device has no handle; take one from devices() or find_device()",
                            CL_INVALID_DEVICE);
    }
    const cl::Device handle(device.handle, true);
    cl_int status = CL_SUCCESS;
    const cl::Context context(handle, nullptr, nullptr, nullptr, &status);
    check(status, "clCreateContext", device.label());
    return std::make_shared<ContextState>(device, context, detail::open_queue(context, device, Timed::yes),
                                          false, staging);
}

std::shared_ptr<ContextState> shared_state(const Device& device) {
    detail::require_unforked();
    struct Registry {
        std::mutex mutex;
        std::map<cl_device_id, std::shared_ptr<ContextState>> states;
    };
    static auto* const registry = new Registry;  // Never destroyed: see lifetime.hpp.
    const std::scoped_lock lock(registry->mutex);
    std::shared_ptr<ContextState>& state = registry->states[device.handle];
    if (!state) state = open(device);
    return state;
}

}  // namespace

Context::Context() : Context(default_device()) {}

Context::Context(std::string_view choice) : Context(find_device(choice)) {}

Context::Context(const Device& device) : state_(shared_state(device)) {}

Context Context::isolated(const Device& device, const Staging& staging) {
    constexpr std::size_t least_block = 16;
    constexpr std::size_t largest_block = std::size_t{16} << 20U;
    if (staging.block_bytes < least_block || staging.block_bytes > largest_block) {
        throw ArgumentError(
            fmt::format("Context::isolated(): a block for staging has {} to {} bytes, but got {}",
                        least_block, largest_block, staging.block_bytes));
    }
    return Context(open(device, staging));
}

Context Context::adopt(cl_command_queue queue) {
    detail::require_unforked();
    if (queue == nullptr)
        throw ArgumentError("Context::adopt(): the queue is null", CL_INVALID_COMMAND_QUEUE);
    constexpr std::string_view call = "clGetCommandQueueInfo";
    constexpr std::string_view what = "an adopted queue";
    const cl::CommandQueue adopted(queue, true);
    if ((detail::info<CL_QUEUE_PROPERTIES>(adopted, call, what) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) !=
        0) {
        throw ArgumentError(
            "Context::adopt(): the queue is out of order, and Clarion relies on commands running "
            "in order; make a queue without that property",
            CL_INVALID_QUEUE_PROPERTIES);
    }
    const Device device = Device::adopt(detail::info<CL_QUEUE_DEVICE>(adopted, call, what)());
    return Context(std::make_shared<ContextState>(device, detail::info<CL_QUEUE_CONTEXT>(adopted, call, what),
                                                  adopted, true));
}

Context Context::new_queue() const {
    detail::require_unforked();
    return Context(std::make_shared<ContextState>(
        *state_, detail::open_queue(queue()->context(), device(), Timed::yes)));
}

bool Context::shares_memory_with(const Context& other) const noexcept {
    return queue()->shares_memory_with(*other.queue());
}

const Device& Context::device() const noexcept {
    return queue()->device();
}

bool Context::stages() const noexcept {
    return queue()->stages();
}

Program Context::build(std::string_view source, std::string_view options) const {
    return in_this_queue(
        state_->common->builder.build(detail::Source::from_text("the source", source, options)));
}

Program Context::build_file(const std::filesystem::path& path, std::string_view options) const {
    return in_this_queue(state_->common->builder.build(detail::Source::from_file(path, options)));
}

bool Context::is_built(std::string_view source, std::string_view options) const {
    return state_->common->builder.is_built(detail::Source::from_text("the source", source, options));
}

std::future<Program> Context::build_async(std::string_view source, std::string_view options) const {
    detail::require_unforked();
    const auto build = std::make_shared<std::packaged_task<Program()>>(
        [context = *this, whole = detail::Source::from_text("the source", source, options)]() mutable {
            // The future keeps this function, and must not keep the context.
            const Context own = std::move(context);
            return own.in_this_queue(own.state_->common->builder.build(whole));
        });
    std::future<Program> built = build->get_future();
    detail::build_in_background([build] { (*build)(); });
    return built;
}

Program Context::program(std::string_view key, const std::function<Program()>& make) const {
    detail::require_unforked();
    std::unique_lock lock(state_->common->mutex);
    if (const auto known = state_->common->programs.find(key); known != state_->common->programs.end())
        return in_this_queue(known->second);
    lock.unlock();
    Program made = make();
    made.queue_ = nullptr;  // It serves all queues, and must keep none alive.
    lock.lock();
    return in_this_queue(state_->common->programs.emplace(key, std::move(made)).first->second);
}

Program Context::load(std::span<const std::byte> binary) const {
    return in_this_queue(state_->common->builder.load(
        {reinterpret_cast<const char*>(binary.data()), binary.size()}, "the binary"));
}

Program Context::load_file(const std::filesystem::path& path) const {
    return in_this_queue(state_->common->builder.load(base::read_file(path, detail::max_program_file_size),
                                                      fmt::format("'{}'", base::text_of(path))));
}

Program Context::adopt_program(cl_program program) const {
    return in_this_queue(state_->common->builder.adopt(program));
}

Program Context::in_this_queue(Program program) const {
    if (&queue()->first() != queue().get()) program.queue_ = queue();
    return program;
}

Event Context::mark() const {
    return queue()->mark();
}

void Context::wait_for(const Event& event) const {
    queue()->wait_for(event);
}

void Context::flush() const {
    queue()->flush();
}

void Context::finish(const Poll& poll) const {
    queue()->finish(poll);
}

SetupCounts Context::setup_counts() const {
    return {state_->common->builder.compiled, state_->common->builder.loaded,
            queue()->first().buffers_allocated};
}

cl_context Context::handle() const noexcept {
    return queue()->context()();
}

cl_command_queue Context::queue_handle() const noexcept {
    return queue()->handle();
}

cl_sampler Context::sampler_handle(const Sampler& sampler) const {
    return queue()->sampler(sampler);
}

const std::shared_ptr<detail::Queue>& Context::queue() const noexcept {
    return state_->queue;
}

void* Context::find_workspace(std::type_index type, std::shared_ptr<void> (*make)(), bool of_queue) const {
    detail::require_unforked();
    const std::scoped_lock lock(of_queue ? state_->mutex : state_->common->mutex);
    std::shared_ptr<void>& workspace = (of_queue ? state_->workspaces : state_->common->workspaces)[type];
    if (!workspace) workspace = make();
    return workspace.get();
}

}  // namespace clarion
