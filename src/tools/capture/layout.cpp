#include "tools/capture/layout.hpp"

#include <clarion/error.hpp>

#include <algorithm>

#include "intercept/call.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/mirror/settings.hpp"
#include "intercept/query.hpp"
#include "tools/capture/arguments.hpp"
#include "tools/capture/fresh_memory.hpp"

namespace clarion::tools::capture {

using namespace intercept;

namespace {

using Allocations = std::vector<std::shared_ptr<SvmAllocation>>;
using Kind = captured::Storage::Kind;

/// The bytes that an argument reaches.
struct Claim {
    const Object* root = nullptr;  ///< The memory without a parent, or the allocation, that holds them.
    Extent extent;                 ///< In that.
    Kind kind = Kind::buffer;
    const Object* object = nullptr;  ///< To read them through. It starts where they do, or is the root.
    captured::Argument* argument = nullptr;  ///< Null for SVM that is reached through pointers.
    bool may_write = true;
};

template <class Visit>
void for_each_word(std::span<const std::byte> bytes, Visit visit) {
    for (Word word = 0; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        visit(word);
    }
}

/// A pointer to an allocation's very end is still that allocation's.
const Extent* allocation_at(const std::vector<Extent>& allocations, Word address) {
    const auto next = std::ranges::upper_bound(allocations, address, {}, &Extent::begin);
    return next != allocations.begin() && address <= std::prev(next)->end ? &*std::prev(next) : nullptr;
}

Allocations allocations_in(cl_context context) {
    Allocations all;
    for (const auto& object : objects_held()) {
        if (object->type == ObjectType::svm && object->context == context)
            all.push_back(std::static_pointer_cast<SvmAllocation>(object));
    }
    std::ranges::sort(all, {}, [](const auto& allocation) { return to_word(allocation->handle); });
    return all;
}

Claim whole_of(const SvmAllocation& allocation) {
    return {&allocation, {0, allocation.size}, Kind::svm, &allocation};
}

Claim claim_of(const MemoryUse& use, const captured::Argument& argument) {
    Memory* memory = use.memory();
    if (memory == nullptr) return whole_of(static_cast<const SvmAllocation&>(*use.object));
    const Memory& root = memory->storage();
    if (memory->is_buffer()) return {&root, memory->extent(), Kind::buffer, memory};
    const auto [width, height, depth] = memory->pixels;
    const std::size_t row = std::max<std::size_t>(width * memory->pixel_size,
                                                  std::get<captured::Image>(argument.given).row_pitch);
    if (!root.is_buffer()) return {&root, {0, row * height * depth}, Kind::image, memory};
    return {&root, {memory->offset, std::min(memory->offset + row * height, root.size)}, Kind::buffer, &root};
}

/// The SVM that clSetKernelExecInfo has named, or that a value points into.
void claim_indirect(std::vector<Claim>& claims, const intercept::Launch& launch, const Layout& layout,
                    const Allocations& allocations) {
    const auto claim_targets = [&](const std::string& bytes) {
        for_each_word(std::as_bytes(std::span(bytes)), [&](Word word) {
            if (const Extent* found = allocation_at(layout.allocations, word))
                claims.push_back(whole_of(*allocations[found - layout.allocations.data()]));
        });
    };
    for (const KernelArgument& argument : launch.arguments) {
        if (!argument.object) claim_targets(argument.bytes);
    }
    const auto lock = lock_objects();
    for (const auto& [name, value] : launch.kernel->exec_info) {
        const bool is_on = value.find_first_not_of('\0') != std::string::npos;
        if (name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && is_on)
            throw Error("it may follow pointers to any of the host's memory");
        if (name >= CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL &&
            name <= CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL && is_on) {
            for (const auto& allocation : allocations) claims.push_back(whole_of(*allocation));
        }
        claim_targets(value);
    }
}

/// Empty unless the memory is the host's own.
Extent addresses_of(const Claim& claim) {
    Word start = to_word(claim.root->handle);
    if (claim.kind != Kind::svm) {
        if ((static_cast<const Memory*>(claim.root)->flags & CL_MEM_USE_HOST_PTR) == 0) return {};
        start =
            ask<Word>(driver.clGetMemObjectInfo, static_cast<cl_mem>(claim.root->handle), CL_MEM_HOST_PTR);
    }
    return {start + claim.extent.begin, start + claim.extent.end};
}

/// The format has no way to say that these are the same bytes.
void check_aliases(std::span<const Claim> claims) {
    std::vector<Extent> addresses(claims.size());
    std::ranges::transform(claims, addresses.begin(), addresses_of);
    for (std::size_t first = 0; first < claims.size(); ++first) {
        for (std::size_t second = 0; second < first; ++second) {
            const Claim& a = claims[first];
            const Claim& b = claims[second];
            if (a.root == b.root && a.kind == Kind::image && a.object != b.object)
                throw Error("two of its images share their pixels");
            if (a.root != b.root && (a.may_write || b.may_write) &&
                addresses[first].overlaps(addresses[second]))
                throw Error("two of its arguments lie on the same host memory, and it may write one");
        }
    }
}

void add_storages(Layout& layout, std::vector<Claim> claims) {
    std::ranges::sort(
        claims, {}, [](const Claim& claim) { return std::pair(claim.root->created_at, claim.extent.begin); });
    std::vector<captured::Storage>& storages = layout.launch.storages;
    const Object* root = nullptr;
    Extent held;
    for (const Claim& claim : claims) {
        if (claim.root != root || claim.extent.begin >= held.end) {
            root = claim.root;
            held = {claim.extent.begin, claim.extent.begin};
            storages.push_back({.kind = claim.kind,
                                .address = claim.kind == Kind::svm ? to_word(root->handle) : 0,
                                .is_unwritten = is_unwritten(*root)});
            layout.pieces.emplace_back();
        }
        if (claim.extent.end > held.end) {
            const std::size_t start = claim.object == root ? 0 : claim.extent.begin;
            layout.pieces.back().push_back({claim.object, held.end - start, claim.extent.end - held.end});
            held.end = claim.extent.end;
            storages.back().size = held.end - held.begin;
        }
        const auto place = [&](auto* given) {
            if (given == nullptr) return;
            given->storage = storages.size() - 1;
            given->offset -= held.begin;
        };
        if (claim.argument == nullptr) continue;
        place(std::get_if<captured::Pointer>(&claim.argument->given));
        place(std::get_if<captured::Image>(&claim.argument->given));
    }
}

}  // namespace

std::uint64_t Layout::bytes() const {
    std::uint64_t total = 0;
    for (const captured::Storage& storage : launch.storages) total += storage.size;
    return total;
}

void Layout::check_pointers(const captured::Storage& storage, std::span<const std::byte> contents) const {
    if (allocations.empty() || storage.kind == Kind::image) return;
    for_each_word(contents, [&](Word word) {
        const Extent* target = allocation_at(allocations, word);
        if (target == nullptr) return;
        if (storage.kind != Kind::svm) throw Error("one of its buffers holds a pointer to SVM");
        if (std::ranges::count(launch.storages, target->begin, &captured::Storage::address) == 0)
            throw Error("its SVM holds a pointer to other SVM; name that with clSetKernelExecInfo");
    });
}

Layout lay_out(const Command& command) {
    const intercept::Launch& given = *command.launch;
    if (const std::string unknown = unknown_settings(*given.kernel, given.arguments); !unknown.empty())
        throw Error(unknown);
    const auto lengths = [&](const std::size_t* first) {
        return std::vector<std::uint64_t>(first, first != nullptr ? first + given.dimensions : first);
    };
    Layout layout{{.kernel = given.kernel->name,
                   .number = given.number,
                   .global = lengths(given.global),
                   .offset = lengths(given.offset),
                   .local = lengths(given.local)}};
    std::vector<captured::Argument>& arguments = layout.launch.arguments;
    for (const KernelArgument& argument : given.arguments)
        arguments.push_back(describe_argument(*given.kernel, arguments.size(), argument));

    std::vector<Claim> claims;
    for (const MemoryUse& use : command.uses) {
        Claim& claim = claims.emplace_back(claim_of(use, arguments[use.argument]));
        claim.argument = &arguments[use.argument];
        claim.may_write = use.writes;
    }
    check_aliases(claims);
    const Allocations allocations = allocations_in(command.queue->context);
    for (const auto& allocation : allocations)
        layout.allocations.push_back(
            {to_word(allocation->handle), to_word(allocation->handle) + allocation->size});
    claim_indirect(claims, given, layout, allocations);
    add_storages(layout, std::move(claims));
    return layout;
}

}  // namespace clarion::tools::capture
