#include <fmt/core.h>

#include <clarion/context.hpp>

#include <map>
#include <mutex>
#include <new>

#include "base/files.hpp"
#include "runtime/khronos.hpp"
#include "runtime/program/background.hpp"
#include "runtime/program/builder.hpp"

namespace clarion {

namespace detail {

/// What the queues of one context have in common.
struct CommonState {
    explicit CommonState(const std::shared_ptr<Queue>& first) : builder(first) {}

    Builder builder;

    std::mutex mutex;  // For all below.
    std::map<std::string, Program, std::less<>> programs;
    std::map<std::type_index, std::shared_ptr<void>> workspaces;
};

}  // namespace detail

/// Nothing in here holds a Context, so an isolated or adopted one is freed when its users are.
struct detail::ContextState {
    ContextState(const Device& device, const cl::Context& context, const cl::CommandQueue& commands,
                 bool adopted, const Staging& staging = {})
        : queue(make_handle_owner<Queue>(device, context, commands, adopted, staging)),
          common(std::make_shared<CommonState>(queue)) {}

    ContextState(const ContextState& sibling, const cl::CommandQueue& commands)
        : queue(make_handle_owner<Queue>(sibling.queue->first().shared_from_this(), commands)),
          common(sibling.common) {}

    std::shared_ptr<Queue> queue;
    std::shared_ptr<CommonState> common;

    /// The memory that is lent under one name.
    struct Scratch {
        Memory on_device;
        std::shared_ptr<void> on_host;
        std::size_t host_size = 0;
    };

    std::mutex mutex;  // For the scratch memory.
    std::map<std::string, Scratch> scratch;
    std::vector<Memory> recyclable;  // The oldest first.
};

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

/// By another library, or in some drivers by a command that has not ended.
bool is_retained(cl_mem buffer) {
    cl_uint owners = 0;
    clGetMemObjectInfo(buffer, CL_MEM_REFERENCE_COUNT, sizeof owners, &owners, nullptr);
    return owners != 1;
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
                                                      fmt::format("'{}'", path.string())));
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

detail::Memory Context::lend_on_device(std::string_view name, std::size_t count, std::size_t size) const {
    detail::require_unforked();
    const std::scoped_lock lock(state_->mutex);
    detail::Memory& kept = state_->scratch[std::string(name)].on_device;
    if (count == 0 || !kept.is_only_copy()) return detail::Memory::allocate(queue(), count, size);
    if (kept.size() / size < count) {
        kept = {};  // The device may not have room for both.
        kept = detail::Memory::allocate(queue(), count, size);
    }
    return kept.first(count * size);
}

detail::Memory Context::recycle(std::size_t count, std::size_t size) const {
    constexpr std::size_t most_blocks = 16;
    const std::size_t most_bytes = device().global_memory / 64;
    if (count == 0 || count > most_bytes / size) return detail::Memory::allocate(queue(), count, size);
    detail::require_unforked();
    const std::scoped_lock lock(state_->mutex);
    std::vector<detail::Memory>& kept = state_->recyclable;
    std::size_t bytes = count * size;
    for (const detail::Memory& block : kept) {
        if (block.size() == count * size && block.is_only_copy() && !is_retained(block.handle()))
            return block;
        bytes += block.size();
    }
    while (kept.size() >= most_blocks || bytes > most_bytes) {
        bytes -= kept.front().size();
        kept.erase(kept.begin());
    }
    return kept.emplace_back(detail::Memory::allocate(queue(), count, size));
}

std::shared_ptr<void> Context::lend_on_host(std::string_view name, std::size_t count,
                                            std::size_t size) const {
    constexpr std::size_t most_kept = std::size_t{1} << 30U;
    if (count > SIZE_MAX / size) throw std::bad_array_new_length();
    const auto fresh = [&] {
        return std::shared_ptr<void>(operator new(count* size), [](void* block) { operator delete(block); });
    };
    detail::require_unforked();
    const std::scoped_lock lock(state_->mutex);
    ContextState::Scratch& kept = state_->scratch[std::string(name)];
    if (count * size > most_kept || kept.on_host.use_count() > 1) return fresh();
    if (kept.host_size < count * size) {
        kept.on_host = fresh();
        kept.host_size = count * size;
    }
    return kept.on_host;
}

void* Context::find_workspace(std::type_index type, std::shared_ptr<void> (*make)()) const {
    detail::require_unforked();
    const std::scoped_lock lock(state_->common->mutex);
    std::shared_ptr<void>& workspace = state_->common->workspaces[type];
    if (!workspace) workspace = make();
    return workspace.get();
}

}  // namespace clarion
