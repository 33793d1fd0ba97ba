// Context::copy(), between pinned memory, buffers and textures; and wait_for() of those on the device.

#include <fmt/core.h>

#include <clarion/context.hpp>

#include "runtime/memory/memory_state.hpp"
#include "runtime/memory/pinned_state.hpp"
#include "runtime/memory/texture_state.hpp"

namespace clarion {

using detail::image_origin;
using detail::Memory;
using detail::PinnedMemory;
using detail::TextureState;

namespace {

constexpr const char* copy_call = "Context::copy";

void require_end(const detail::Queue& queue, const Memory& memory) {
    require_same_context(copy_call, "buffer", *memory.state()->whole->queue, queue);
}

void require_end(const detail::Queue& queue, const PinnedMemory& memory) {
    require_same_context(copy_call, "pinned memory", *memory.state()->queue, queue);
}

/// False if there is nothing to copy.
template <class From, class To>
bool check_ends(const detail::Queue& queue, const From& from, const To& to) {
    if (from.size() != to.size()) {
        throw ArgumentError(fmt::format("{}(): the source has {} bytes, but the destination has {}; take a "
                                        "slice() of the larger",
                                        copy_call, from.size(), to.size()),
                            CL_INVALID_VALUE);
    }
    if (from.size() == 0) return false;
    require_end(queue, from);
    require_end(queue, to);
    return true;
}

template <class Other>
TextureState& check_ends(const detail::Queue& queue, const Texture& texture, DType dtype,
                         const Other& other) {
    TextureState& state = TextureState::holding(copy_call, texture, dtype, other.size());
    require_same_context(copy_call, "texture", *state.queue, queue);
    require_end(queue, other);
    return state;
}

/// Calls the OpenCL function named `call_name`, with `arguments` between its queue and its wait list, and has
/// the device start on it.
template <class Call, class... Arguments>
Event start_copy(detail::Queue& queue, const char* name, const char* call_name, std::size_t bytes,
                 std::initializer_list<detail::Use> uses, Call call, Arguments... arguments) {
    Event event = queue.transfer(name, call_name, bytes, uses, [&](cl_command_queue handle, cl_event* made) {
        return call(handle, arguments..., 0, nullptr, made);
    });
    queue.flush();
    return event;
}

/// Given an offset for a copy between an image and a buffer, Rusticl 25 crashes or copies nothing.
bool is_at_start(const Memory& memory) {
    return memory.offset() == 0;
}

/// NVIDIA 580 copies only the first layer of a 1D array to or from a buffer, and refuses the others.
bool goes_through_host(const TextureShape& shape) {
    return shape.height == 0 && shape.layers > 1;
}

}  // namespace

Event Context::copy(const PinnedMemory& from, const Memory& to) const {
    to.require_writable(copy_call);
    if (!check_ends(*queue(), from, to)) return {};
    const detail::Place place = to.state()->place();
    return start_copy(*queue(), "upload", "clEnqueueWriteBuffer", to.size(),
                      {use_of(from, false), use_of(to, true)}, clEnqueueWriteBuffer, place.buffer, CL_FALSE,
                      place.offset, to.size(), address_of(from));
}

Event Context::copy(const Memory& from, const PinnedMemory& to) const {
    if (!check_ends(*queue(), from, to)) return {};
    const detail::Place place = from.state()->place();
    return start_copy(*queue(), "download", "clEnqueueReadBuffer", to.size(),
                      {use_of(from, false), use_of(to, true)}, clEnqueueReadBuffer, place.buffer, CL_FALSE,
                      place.offset, to.size(), address_of(to));
}

Event Context::copy(const Memory& from, const Memory& to) const {
    to.require_writable(copy_call);
    if (!check_ends(*queue(), from, to)) return {};
    Event event = copy_on_device(*queue(), from, to);
    flush();
    return event;
}

Event Context::copy(DType dtype, const PinnedMemory& from, const Texture& to) const {
    TextureState& texture = check_ends(*queue(), to, dtype, from);
    return start_copy(*queue(), "upload", "clEnqueueWriteImage", from.size(),
                      {use_of(from, false), texture.use(true)}, clEnqueueWriteImage, to.handle(), CL_FALSE,
                      image_origin.data(), texture.region().data(), 0, 0, address_of(from));
}

Event Context::copy(DType dtype, const Texture& from, const PinnedMemory& to) const {
    TextureState& texture = check_ends(*queue(), from, dtype, to);
    return start_copy(*queue(), "download", "clEnqueueReadImage", to.size(),
                      {texture.use(false), use_of(to, true)}, clEnqueueReadImage, from.handle(), CL_FALSE,
                      image_origin.data(), texture.region().data(), 0, 0, address_of(to));
}

Event Context::copy(DType dtype, const Memory& from, const Texture& to) const {
    TextureState& texture = check_ends(*queue(), to, dtype, from);
    if (goes_through_host(texture.shape)) {
        const PinnedMemory between(queue(), from.size(), 1);
        const Event first = copy(from, between);
        return first.through(copy(dtype, between, to));
    }
    const auto copy_from = [&](const Memory& source) {
        const detail::Place place = source.state()->place();
        return start_copy(*queue(), "copy", "clEnqueueCopyBufferToImage", from.size(),
                          {use_of(source, false), texture.use(true)}, clEnqueueCopyBufferToImage,
                          place.buffer, to.handle(), place.offset, image_origin.data(),
                          texture.region().data());
    };
    if (is_at_start(from)) return copy_from(from);
    return queue()->exclusively([&] {
        const Memory spare = spare_memory(*queue(), 0, from.size());
        const Event first = copy(from, spare);
        return first.through(copy_from(spare));
    });
}

Event Context::copy(DType dtype, const Texture& from, const Memory& to) const {
    to.require_writable(copy_call);
    TextureState& texture = check_ends(*queue(), from, dtype, to);
    if (goes_through_host(texture.shape)) {
        const PinnedMemory between(queue(), to.size(), 1);
        const Event first = copy(dtype, from, between);
        return first.through(copy(between, to));
    }
    const auto copy_to = [&](const Memory& target) {
        const detail::Place place = target.state()->place();
        return start_copy(*queue(), "copy", "clEnqueueCopyImageToBuffer", to.size(),
                          {texture.use(false), use_of(target, true)}, clEnqueueCopyImageToBuffer,
                          from.handle(), place.buffer, image_origin.data(), texture.region().data(),
                          place.offset);
    };
    if (is_at_start(to)) return copy_to(to);
    return queue()->exclusively([&] {
        const Memory spare = spare_memory(*queue(), 0, to.size());
        const Event first = copy_to(spare);
        return first.through(copy(spare, to));
    });
}

void Context::wait_for(const Memory& memory) const {
    if (memory.size() == 0) return;
    detail::require_unforked();
    require_same_context("Context::wait_for", "buffer", *memory.state()->queue, *queue());
    claim(*queue(), std::array{use_of(memory, true)});
}

void Context::wait_for(const Texture& texture) const {
    TextureState* state = TextureState::of(texture);
    if (state == nullptr) return;
    detail::require_unforked();
    require_same_context("Context::wait_for", "texture", *state->queue, *queue());
    claim(*queue(), std::array{state->use(true)});
}

}  // namespace clarion
