#include "tools/profile/lines/copies.hpp"

#include <algorithm>

namespace clarion::tools::profile::lines {

namespace {

using instrumented::require;
using instrumented::Uncheckable;
using intercept::driver;
using intercept::KernelArgument;

bool may_write(const instrumented::Launch& launch, std::size_t position) {
    const rewrite::Aliasing aliasing = launch.recipe->aliasing();
    return launch.facts->signature[position].role == channel::Parameter::Role::global_pointer &&
           (!launch.facts->arguments[position].is_const || aliasing.drops_const || aliasing.writes_opaquely);
}

/// A CPU uses the host's memory where it lies, but on a GPU a buffer starts on a sector.
bool is_off_sector(const intercept::Object& object) {
    return object.type == intercept::ObjectType::memory &&
           intercept::ask<std::uintptr_t>(driver.clGetMemObjectInfo, static_cast<cl_mem>(object.handle),
                                          CL_MEM_HOST_PTR) %
                   32 !=
               0;
}

}  // namespace

Copies::Copies(instrumented::Launch& launch)
    : launch_(launch), queue_(launch.context->own_queue(launch.device)) {
    const auto arguments =
        std::make_shared<std::vector<KernelArgument>>(launch.arguments.begin(), launch.arguments.end());
    launch.arguments = intercept::SharedArguments(arguments);
    std::vector<Piece> pieces;
    for (std::size_t position = 0; position < launch.arguments.size(); ++position) {
        if (!launch.facts->signature[position].takes_buffer()) continue;
        KernelArgument& argument = (*arguments)[position];
        const instrumented::Region region(argument);
        const bool is_written = may_write(launch, position);
        if (region.is_unbounded && is_written)
            throw Uncheckable(
                fmt::format("it may write the host's own memory through {})", launch.opening_for(position)));
        if (region.storage == nullptr) continue;
        if (!argument.object->alive)
            throw Uncheckable(fmt::format("{}) has been released", launch.opening_for(position)));
        pieces.push_back({region.storage, region.storage_offset, region.storage_offset + region.size,
                          &argument, is_written || is_off_sector(*argument.object)});
    }
    std::ranges::sort(pieces, {}, [](const Piece& piece) {
        return std::pair(intercept::to_word(piece.storage), piece.begin);
    });

    for (auto first = pieces.begin(), last = first; first != pieces.end(); first = last) {
        std::size_t end = first->end;
        for (++last; last != pieces.end() && last->storage == first->storage && last->begin < end; ++last)
            end = std::max(end, last->end);
        const std::span overlapping(first, last);
        if (std::ranges::none_of(overlapping, &Piece::needs_copy)) continue;
        if (first->storage->type == intercept::ObjectType::svm) {
            copy_allocation(overlapping);
        } else {
            copy_buffers(overlapping, end);
        }
    }
}

void Copies::copy_buffers(std::span<const Piece> overlapping, std::size_t end) {
    const std::size_t begin = overlapping.front().begin;
    cl_mem whole = buffers_.emplace_back(launch_.context->buffer(end - begin)).get();
    for (const Piece& piece : overlapping) {
        const cl_buffer_region region{piece.begin - begin, piece.end - piece.begin};
        fills_.emplace_back(
            [this, original = static_cast<cl_mem>(piece.argument->object->handle), whole, region] {
                return driver.clEnqueueCopyBuffer(queue_, original, whole, 0, region.origin, region.size, 0,
                                                  nullptr, nullptr);
            });
        cl_mem copy = whole;
        if (region.origin != 0) {
            cl_int status = CL_SUCCESS;
            copy = driver.clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
            require(status, "clCreateSubBuffer");
            buffers_.emplace_back(copy);
        }
        piece.argument->bytes.assign(reinterpret_cast<const char*>(&copy), sizeof(cl_mem));
    }
}

void Copies::copy_allocation(std::span<const Piece> pointers) {
    const void* original = pointers.front().storage->handle;
    const std::size_t size = pointers.front().end;
    void* copy = driver.clSVMAlloc(launch_.context->handle(), CL_MEM_READ_WRITE, size, 0);
    if (copy == nullptr) throw Uncheckable("there was no room for a copy of its shared virtual memory");
    allocations_.emplace_back(copy, FreeSvm{queue_});

    auto* copy_bytes =
        intercept::copy_function_of(launch_.device, pointers.front().argument->usm_setter != nullptr);
    if (copy_bytes == nullptr) throw Uncheckable("the driver cannot copy its unified shared memory");
    fills_.emplace_back(
        [=, this] { return copy_bytes(queue_, CL_FALSE, copy, original, size, 0, nullptr, nullptr); });
    for (const Piece& piece : pointers) {
        KernelArgument& argument = *piece.argument;
        argument.svm_pointer = static_cast<char*>(copy) + instrumented::Region(argument).pointer_offset;
        argument.usm_setter = nullptr;
    }
}

void Copies::refill() const {
    for (const auto& fill : fills_) require(fill(), "copy of its memory");
}

/// A rehearsal that was given up on may still use it.
void Copies::FreeSvm::operator()(void* start) const {
    driver.clEnqueueSVMFree(queue, 1, &start, nullptr, nullptr, 0, nullptr, nullptr);
    driver.clFlush(queue);
}

}  // namespace clarion::tools::profile::lines
