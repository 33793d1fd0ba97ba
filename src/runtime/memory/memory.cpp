// Making buffers and slices of them. transfers.cpp moves their bytes.

#include <fmt/core.h>

#include <algorithm>

#include "runtime/memory/memory_state.hpp"

namespace clarion::detail {

namespace {

cl_mem create_buffer(const Queue& queue, cl_mem_flags flags, std::size_t count, std::size_t element_size,
                     const void* host) {
    require_unforked();
    if (count == 0) return nullptr;  // OpenCL has no empty buffers.
    require_allocatable(queue.device(), count, element_size);
    cl_int status = CL_SUCCESS;
    cl_mem handle =
        clCreateBuffer(queue.context()(), flags, count * element_size, const_cast<void*>(host), &status);
    if (status != CL_SUCCESS)
        queue.fail(status, "clCreateBuffer", fmt::format("{} bytes", count * element_size));
    return handle;
}

std::shared_ptr<const Memory::State> all_of(const std::shared_ptr<Allocation>& whole) {
    return make_handle_owner<Memory::State>(whole, whole->queue, 0, whole->size, whole->buffer());
}

/// Where the bytes start: in a buffer, or in the host's memory, over which many buffers may lie.
std::pair<cl_mem, std::uintptr_t> start_of(const Memory::State& state) {
    const Allocation& whole = *state.whole;
    return {whole.host != nullptr ? nullptr : whole.buffer(),
            reinterpret_cast<std::uintptr_t>(whole.host) + state.offset};
}

}  // namespace

void require_inside(std::string_view call, std::size_t count, std::size_t first, std::size_t size) {
    if (first <= size && count <= size - first) return;
    throw ArgumentError(
        fmt::format("{}(): {} elements from index {} do not fit in a buffer of {}", call, count, first, size),
        CL_INVALID_VALUE);
}

void require_allocatable(const Device& device, std::size_t count, std::size_t element_size) {
    if (count <= device.max_allocation / element_size) return;
    const std::string cause = fmt::format("the largest allocation on {} is {} bytes; work in pieces",
                                          device.label(), device.max_allocation);
    throw ArgumentError(
        base::describe_failure(CL_INVALID_BUFFER_SIZE, "clCreateBuffer",
                               fmt::format("{} elements of {} bytes", count, element_size), cause),
        CL_INVALID_BUFFER_SIZE);
}

void require_same_context(std::string_view call, std::string_view what, const Queue& owner,
                          const Queue& queue) {
    if (owner.shares_memory_with(queue)) return;
    throw ArgumentError(fmt::format("{}(): the {} belongs to another Context, on {}; only the queues that "
                                    "new_queue() gives share what a context has",
                                    call, what, owner.device().label()),
                        CL_INVALID_CONTEXT);
}

Memory spare_memory(Queue& queue, std::size_t number, std::size_t bytes) {
    constexpr std::size_t most_bytes = std::size_t{256} << 20U;
    constexpr std::size_t most_spares = 8;
    if (bytes > most_bytes) return Memory::allocate(queue.shared_from_this(), bytes, 1);
    // Of exactly this size, so that the checker sees the bounds. As bare handles, since a Memory would keep
    // its own queue alive.
    std::vector<Queue::Spare>& kept = queue.spares;
    std::size_t total = bytes;
    for (const Queue::Spare& spare : kept) {
        if (spare.number == number && spare.size == bytes)
            return Memory::adopt(queue.shared_from_this(), spare.buffer());
        total += spare.size;
    }
    while (kept.size() >= most_spares || total > most_bytes) {
        total -= kept.front().size;
        kept.erase(kept.begin());
    }
    kept.push_back({number, bytes, cl::Buffer(create_buffer(queue, CL_MEM_READ_WRITE, bytes, 1, nullptr))});
    return Memory::adopt(queue.shared_from_this(), kept.back().buffer());
}

Allocation::~Allocation() {
    // A lender may free the memory next, as when an exception unwinds. An adopted buffer goes on being used
    // without its SubBuffers.
    if (!is_borrowed && !(is_adopted && sub_buffers.any_is_retained())) return;
    clFinish(queue->handle());
    log.finish();
}

Memory::State::State(std::shared_ptr<Allocation> allocation, std::shared_ptr<Queue> own_queue,
                     std::size_t first, std::size_t bytes, cl_mem known)
    : whole(std::move(allocation)),
      queue(std::move(own_queue)),
      offset(first),
      size(bytes),
      is_aligned(known != nullptr || bytes == 0 || first % queue->device().buffer_alignment == 0),
      handle(known) {
    if (known != nullptr && known != whole->buffer()) clRetainMemObject(known);
}

Memory::State::~State() {
    if (handle != nullptr && handle != whole->buffer()) clReleaseMemObject(handle);
}

Memory Memory::allocate(std::shared_ptr<Queue> queue, std::size_t count, std::size_t element_size,
                        cl_mem_flags flags) {
    cl_mem handle = create_buffer(*queue, CL_MEM_READ_WRITE | flags, count, element_size, nullptr);
    if (handle != nullptr) ++queue->first().buffers_allocated;
    const std::size_t size = count * element_size;
    return {all_of(std::make_shared<Allocation>(std::move(queue), handle, size)), size};
}

Memory Memory::borrow(std::shared_ptr<Queue> queue, const void* host, std::size_t size, bool writable) {
    const cl_mem_flags access = writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    cl_mem handle = create_buffer(*queue, access | CL_MEM_USE_HOST_PTR, size, 1, host);
    const auto whole = std::make_shared<Allocation>(std::move(queue), handle, size);
    whole->host = static_cast<const std::byte*>(host);
    whole->is_borrowed = host != nullptr;
    whole->is_writable = writable;
    return {all_of(whole), size};
}

Memory Memory::adopt(std::shared_ptr<Queue> queue, cl_mem handle) {
    require_unforked();
    constexpr std::string_view call = "clGetMemObjectInfo";
    constexpr std::string_view what = "an adopted buffer";
    const cl::Buffer buffer(handle, true);
    if (info<CL_MEM_CONTEXT>(buffer, call, what)() != queue->context()()) {
        throw ArgumentError(
            "adopt_buffer(): the buffer belongs to another OpenCL context; use Context::adopt() "
            "on a queue of that context",
            CL_INVALID_CONTEXT);
    }
    if (info<CL_MEM_TYPE>(buffer, call, what) != CL_MEM_OBJECT_BUFFER) {
        throw ArgumentError(
            "adopt_buffer(): this is an image or a pipe; pass its cl_mem straight to the kernel",
            CL_INVALID_MEM_OBJECT);
    }
    const std::size_t size = info<CL_MEM_SIZE>(buffer, call, what);
    const std::size_t offset = info<CL_MEM_OFFSET>(buffer, call, what);
    // A sub-buffer is a slice of its parent, since OpenCL makes no sub-buffer of one.
    const cl::Memory parent = info<CL_MEM_ASSOCIATED_MEMOBJECT>(buffer, call, what);
    const cl::Memory& root = parent() != nullptr ? parent : buffer;
    const std::size_t root_size = info<CL_MEM_SIZE>(root, call, what);
    check(clRetainMemObject(root()), "clRetainMemObject", what);
    // It stays writable: CL_MEM_READ_ONLY binds kernels only, and most of those that honour it never say
    // const.
    const auto whole = std::make_shared<Allocation>(queue, root(), root_size);
    whole->is_adopted = true;
    whole->host = static_cast<const std::byte*>(info<CL_MEM_HOST_PTR>(whole->buffer, call, what));
    return {make_handle_owner<State>(whole, std::move(queue), offset, size, handle), size};
}

cl_mem Memory::handle() const {
    if (size() == 0) return nullptr;
    cl_mem known = state_->handle.load(std::memory_order_acquire);
    if (known != nullptr) return known;
    require_unforked();
    const Queue& queue = *state_->queue;
    if (!state_->is_aligned) {
        throw ArgumentError(
            fmt::format(
                "Buffer::handle(): the slice starts at byte {}, but {} has handles only at multiples of "
                "{}; use that of whole(), with offset_bytes()",
                state_->offset, queue.device().label(), queue.device().buffer_alignment),
            CL_MISALIGNED_SUB_BUFFER_OFFSET);
    }
    cl_mem made =
        state_->whole->sub_buffers.retained(queue, state_->whole->buffer(), state_->offset, state_->size);
    if (state_->handle.compare_exchange_strong(known, made)) return made;
    clReleaseMemObject(made);  // Another thread was first.
    return known;
}

bool Memory::writable() const noexcept {
    return !state_ || state_->whole->is_writable;
}

std::uintptr_t Memory::host_address() const noexcept {
    return state_ && state_->whole->host != nullptr && state_->is_aligned ? start_of(*state_).second : 0;
}

bool Memory::is_only_copy() const noexcept {
    return !state_ || (state_.use_count() == 1 && state_->whole.use_count() == 1);
}

Memory Memory::first(std::size_t size) const {
    return {state_, std::min(size, size_)};
}

Memory Memory::slice(std::size_t first, std::size_t count, std::size_t element_size) const {
    require_inside("Buffer::slice", count, first, size() / element_size);
    const std::size_t bytes = count * element_size;
    if (!state_ || bytes == state_->size) return *this;
    return {make_handle_owner<State>(state_->whole, state_->queue, state_->offset + first * element_size,
                                     bytes, nullptr),
            bytes};
}

Memory Memory::whole() const {
    if (!state_) return {};
    const Allocation& all = *state_->whole;
    return {make_handle_owner<State>(state_->whole, state_->queue, 0, all.size, all.buffer()), all.size};
}

std::size_t Memory::offset() const noexcept {
    return state_ ? state_->offset : 0;
}

Memory Memory::on(const Context& queue) const {
    if (!state_ || state_->queue == queue.queue()) return *this;
    require_unforked();
    require_same_context("Buffer::on", "buffer", *state_->whole->queue, *queue.queue());
    return {make_handle_owner<State>(state_->whole, queue.queue(), state_->offset, state_->size,
                                     state_->handle.load()),
            size_};
}

bool Memory::overlaps(const Memory& other) const noexcept {
    if (size() == 0 || other.size() == 0) return false;
    const auto [ours, begin] = start_of(*state_);
    const auto [theirs, other_begin] = start_of(*other.state_);
    return ours == theirs && begin < other_begin + other.size_ && other_begin < begin + size_;
}

bool Memory::coincides_with(const Memory& other) const noexcept {
    return size() == other.size() && (size() == 0 || start_of(*state_) == start_of(*other.state_));
}

void Memory::require_multiple_of(std::size_t element_size) const {
    if (size() % element_size == 0) return;
    throw ArgumentError(fmt::format("a buffer of {} bytes does not hold a whole number of {}-byte elements",
                                    size(), element_size));
}

void Memory::require_writable(const char* call) const {
    if (writable()) return;
    throw ArgumentError(fmt::format("{}(): the destination borrows const memory", call),
                        CL_INVALID_OPERATION);
}

}  // namespace clarion::detail
