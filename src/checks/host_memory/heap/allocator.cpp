// The C library's allocation functions. Each calls the one that the program would have got, be that glibc's
// or another allocator's, and keeps the table of blocks.

#include "checks/host_memory/heap/allocator.hpp"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <malloc.h>

#include <cstdlib>
#include <cstring>

#include "checks/host_memory/heap/block_table.hpp"
#include "checks/host_memory/heap/quarantine.hpp"

namespace clarion::checks::host_memory::heap {

namespace {

/// A sanitizer's allocator may come before this library, so its hooks keep the table, and calls only pass.
enum class Mode { unstarted, passing, recording };

constinit Mode mode = Mode::unstarted;
constinit bool has_chunk_headers = false;
constinit BlockTable table;
constinit Quarantine quarantine;
constinit std::atomic<Watcher> watcher = nullptr;

/// Older glibcs allocate inside dlsym(), and get by with nothing.
constinit struct {
    void* (*malloc)(std::size_t) = [](std::size_t) -> void* { return nullptr; };
    void* (*calloc)(std::size_t, std::size_t) = [](std::size_t, std::size_t) -> void* { return nullptr; };
    void (*free)(void*) = [](void*) {};
    void* (*realloc)(void*, std::size_t) = nullptr;
    void* (*aligned_alloc)(std::size_t, std::size_t) = nullptr;
    void* (*memalign)(std::size_t, std::size_t) = nullptr;
    void* (*valloc)(std::size_t) = nullptr;
    int (*posix_memalign)(void**, std::size_t, std::size_t) = nullptr;
    std::size_t (*malloc_usable_size)(void*) = nullptr;
    int (*munmap)(void*, std::size_t) = nullptr;
} next;

std::uintptr_t address_of(const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
}

template <class Function>
void find_next(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
}

bool is_recording() {
    if (mode == Mode::unstarted) [[unlikely]]
        start();
    return mode == Mode::recording;
}

/// Kept apart, so that allocate() has only tail calls.
template <class Function, class... Arguments>
[[gnu::noinline]] void* allocate_recorded(Function function, std::size_t size, Arguments... arguments) {
    return allocated(function(arguments...), size);
}

/// Calls an allocation function that gives `size` bytes.
template <class Function, class... Arguments>
void* allocate(const Function& function, std::size_t size, Arguments... arguments) {
    return is_recording() ? allocate_recorded(function, size, arguments...) : function(arguments...);
}

bool is_held_back(const Block& block, Release::By by) {
    const Watcher current = watcher;
    if (current == nullptr) return false;
    const int error = errno;
    const bool is_held = current({block, by});
    errno = error;
    return is_held;
}

void* reallocate(void* old, std::size_t size) {
    if (!is_recording()) return next.realloc(old, size);
    // The record goes first: once the block is freed, another thread may be given its address.
    const auto [block, is_marked] = old != nullptr ? table.take(address_of(old)) : BlockTable::Entry{};
    if (is_marked && is_held_back(block, Release::By::realloc)) {
        void* copy = allocated(next.malloc(size), size);
        return copy != nullptr ? std::memcpy(copy, old, std::min(size, block.size)) : nullptr;
    }
    void* moved = next.realloc(old, size);
    if (moved == nullptr && size != 0) table.add(block, is_marked);
    return allocated(moved, size);
}

Block find_block(std::uintptr_t address, std::size_t bytes) {
    const Block block = table.find(address, bytes);
    if (block.end() > address) return block;
    if (const Block* freed = quarantine.find(address)) return *freed;
    // Where blocks lie side by side, one that this library has not seen may begin at another's end.
    return has_chunk_headers || block.size == 0 ? block : Block{};
}

void set_watcher(Watcher function) {
    quarantine.open_for_this_thread();
    watcher = function;
}

[[gnu::constructor]] void follow_sanitizer() {
    if (is_recording()) return;
    using Install = int (*)(void (*)(const void*, std::size_t), void (*)(const void*));
    const auto install =
        reinterpret_cast<Install>(dlsym(RTLD_DEFAULT, "__sanitizer_install_malloc_and_free_hooks"));
    if (install == nullptr) return;
    install(
        [](const void* block, std::size_t size) {
            table.add({address_of(block), size});
        },
        [](const void* block) {
            const BlockTable::Entry entry =
                block != nullptr ? table.take(address_of(block)) : BlockTable::Entry{};
            if (entry.is_marked) is_held_back(entry.block, Release::By::sanitizer);
        });
}

}  // namespace

// No second thread can exist yet, since making one allocates.
void start() {
    if (mode != Mode::unstarted) return;
    mode = Mode::passing;
    find_next(next.free, "free");
    find_next(next.malloc, "malloc");
    find_next(next.calloc, "calloc");
    find_next(next.realloc, "realloc");
    find_next(next.aligned_alloc, "aligned_alloc");
    find_next(next.memalign, "memalign");
    find_next(next.valloc, "valloc");
    find_next(next.posix_memalign, "posix_memalign");
    find_next(next.malloc_usable_size, "malloc_usable_size");
    find_next(next.munmap, "munmap");
    const auto* allocator = reinterpret_cast<const void*>(next.malloc);
    const bool is_sanitized = dlsym(RTLD_DEFAULT, "__sanitizer_get_ownership") != nullptr;
    has_chunk_headers = is_same_module(allocator, reinterpret_cast<const void*>(&gnu_get_libc_version));
    find_operators(is_sanitized ? nullptr : allocator);
    dlerror();  // The program must not find an error of this library's there.
    if (!is_sanitized) mode = Mode::recording;
}

bool is_same_module(const void* one, const void* other) {
    Dl_info first{};
    Dl_info second{};
    return dladdr(one, &first) != 0 && dladdr(other, &second) != 0 && first.dli_fbase == second.dli_fbase;
}

[[gnu::flatten]] void* allocated(void* block, std::size_t size) {
    table.add({address_of(block), size});
    return block;
}

[[gnu::flatten]] void release(void* pointer, void* caller) {
    if (!is_recording() || pointer == nullptr) return next.free(pointer);
    auto [block, is_marked] = table.take(address_of(pointer));
    if (block.begin == 0) [[unlikely]] {
        // A double free has to reach the allocator as one.
        if (Block* first = quarantine.find(address_of(pointer)))
            next.free(std::bit_cast<void*>(std::exchange(*first, {}).begin));
        return next.free(pointer);
    }
    if (is_marked && is_held_back(block, Release::By::free)) return;
    block.freed_by = caller;
    next.free(std::bit_cast<void*>(quarantine.exchange(block).begin));
}

#pragma GCC visibility push(default)
extern "C" {

extern const Interface clarion_heap_1;
const Interface clarion_heap_1{find_block, [](std::uintptr_t address) { table.mark(address); }, set_watcher};

/// AddressSanitizer's shared runtime would refuse to come second. ASAN_OPTIONS says this too, but scripts
/// replace that.
const char* __asan_default_options() {
    return "verify_asan_link_order=0";
}

void* malloc(std::size_t size) noexcept {
    return allocate(next.malloc, size, size);
}

void* calloc(std::size_t count, std::size_t size) noexcept {
    return allocate(next.calloc, count * size, count, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return allocate(next.aligned_alloc, size, alignment, size);
}

void* memalign(std::size_t alignment, std::size_t size) noexcept {
    return allocate(next.memalign, size, alignment, size);
}

void* valloc(std::size_t size) noexcept {
    return allocate(next.valloc, size, size);
}

int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
    if (!is_recording()) return next.posix_memalign(block, alignment, size);
    const int error = next.posix_memalign(block, alignment, size);
    if (error == 0) allocated(*block, size);
    return error;
}

void* realloc(void* block, std::size_t size) noexcept {
    return reallocate(block, size);
}

void* reallocarray(void* block, std::size_t count, std::size_t size) noexcept {
    std::size_t bytes = 0;
    // Through the symbol, since the executable may have a realloc() of its own.
    if (!__builtin_mul_overflow(count, size, &bytes)) return realloc(block, bytes);
    errno = ENOMEM;
    return nullptr;
}

void free(void* block) noexcept {
    release(block, __builtin_return_address(0));
}

/// A program that asks may use all of it.
std::size_t malloc_usable_size(void* block) noexcept {
    if (!is_recording() || block == nullptr) return next.malloc_usable_size(block);
    const std::size_t size = next.malloc_usable_size(block);
    const BlockTable::Entry entry = table.take(address_of(block));
    table.add({entry.block.begin, std::max(size, entry.block.size)}, entry.is_marked);
    return size;
}

int munmap(void* address, std::size_t size) noexcept {
    start();
    const Block pages{address_of(address), size};
    if (table.take_page_marks(pages) && is_held_back(pages, Release::By::munmap)) return 0;
    return next.munmap(address, size);
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace clarion::checks::host_memory::heap
