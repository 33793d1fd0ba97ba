#include "checks/host_memory/blocks.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "base/text.hpp"
#include "channel/loaded_module.hpp"
#include "channel/parts.hpp"
#include "checks/host_memory/symbols.hpp"
#include "intercept/mirror/bypass.hpp"

namespace clarion::checks::host_memory {

namespace {

template <class Function>
Function* find_function(const char* name) {
    void* function = dlsym(RTLD_DEFAULT, name);
    if (function == nullptr) dlerror();  // The program must not find the layer's error there.
    return reinterpret_cast<Function*>(function);
}

std::optional<Shortfall> shortfall_in(const heap::Block& block, std::uintptr_t address, std::size_t bytes,
                                      std::string_view noun) {
    if (block.end() - address >= bytes) return {};
    const std::string way =
        address == block.begin ? "to" : base::count_of(address - block.begin, "byte") + " into";
    return Shortfall{block.end() - address,
                     fmt::format("{} {} of {}", way, noun, base::count_of(block.size, "byte"))};
}

Shortfall freed_block(std::size_t size, const channel::CallStack& freed) {
    return {0, fmt::format("into a heap block of {} that was already freed", base::count_of(size, "byte")),
            freed};
}

std::string demangled(const std::string& symbol) {
    const std::string name = symbol.substr(0, symbol.find('.'));  // GCC numbers a C function's statics.
    const std::unique_ptr<char, void (*)(void*)> plain(
        name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr) : nullptr,
        std::free);
    return plain ? plain.get() : name;
}

/// AddressSanitizer knows the bounds of each variable on a stack too.
std::optional<Shortfall> ask_sanitizer(std::uintptr_t address, std::size_t bytes) {
    using Address = std::uintptr_t;
    static auto* const first_poisoned =
        find_function<Address(Address, std::size_t)>("__asan_region_is_poisoned");
    if (first_poisoned == nullptr) return {};
    const Address poisoned = first_poisoned(address, std::min(bytes, std::size_t{1} << 40));
    if (poisoned == 0) return {};

    std::array<char, 256> name{};
    heap::Block block;
    const std::string_view kind =
        find_function<const char*(Address, char*, std::size_t, Address*, std::size_t*)>(
            "__asan_locate_address")(address, name.data(), name.size() - 1, &block.begin, &block.size);
    // Among globals it names any that is near. A symbol's size may include the red zone.
    if (const auto variable = variable_at(std::bit_cast<void*>(address))) {
        return shortfall_in({variable->begin, std::min(variable->size, poisoned - variable->begin)}, address,
                            bytes, fmt::format("the variable '{}'", demangled(variable->name)));
    }
    if (address < block.begin || address > block.end()) return {};
    channel::CallStack freed;
    int thread = 0;
    if (kind == "heap" &&
        find_function<std::size_t(Address, void**, std::size_t, int*)>("__asan_get_free_stack")(
            address, freed.addresses.data(), freed.addresses.size(), &thread) != 0) {
        // It gives the addresses of calls, where a CallStack has those that they return to.
        for (void*& frame : freed.addresses)
            frame = frame != nullptr ? static_cast<char*>(frame) + 1 : nullptr;
        return freed_block(block.size, without_allocator(freed));
    }
    return shortfall_in(block, address, bytes,
                        kind == "heap" ? "a heap block" : fmt::format("the variable '{}'", name.data()));
}

/// From this function's frame up; empty on a stack that is not the thread's own.
heap::Block live_stack() {
    thread_local const heap::Block stack = [] {
        pthread_attr_t attributes;
        if (pthread_getattr_np(pthread_self(), &attributes) != 0) return heap::Block{};
        void* lowest = nullptr;
        std::size_t size = 0;
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
        return heap::Block{reinterpret_cast<std::uintptr_t>(lowest), size};
    }();
    const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    return here - stack.begin < stack.size ? heap::Block{here, stack.end() - here} : heap::Block{};
}

/// No variable reaches past the frame that it lies in.
std::optional<Shortfall> shortfall_on_stack(std::uintptr_t address, std::size_t bytes) {
    // Unwinding takes microseconds, and so few bytes would hardly get that far.
    if (bytes <= 32) return {};
    std::pair<std::uintptr_t, std::uintptr_t> search{address, 0};
    _Unwind_Backtrace(
        [](_Unwind_Context* frame, void* state) {
            auto& [inside, frame_end] = *static_cast<decltype(search)*>(state);
            if (_Unwind_GetCFA(frame) <= inside) return _URC_NO_REASON;
            frame_end = _Unwind_GetCFA(frame);
            return _URC_END_OF_STACK;
        },
        &search);
    if (search.second == 0 || search.second - address >= bytes) return {};
    const std::size_t room = search.second - address;
    return Shortfall{room,
                     fmt::format("into a stack frame that ends {} later", base::count_of(room, "byte"))};
}

std::optional<Shortfall> shortfall_in_mapping(std::uintptr_t address, std::size_t bytes) {
    // An extension's allocation may lie on the device alone.
    if (is_mapped(address, bytes) || intercept::may_be_created_unseen(intercept::ObjectType::svm) ||
        intercept::find_svm(std::bit_cast<void*>(address)))
        return {};
    std::size_t room = 0;
    for (std::size_t step = std::bit_floor(bytes); step != 0; step /= 2) {
        if (is_mapped(address, room + step)) room += step;
    }
    return Shortfall{room, room == 0 ? "to memory that is not mapped; it may have been freed"
                                     : fmt::format("into memory whose mapping ends {} later",
                                                   base::count_of(room, "byte"))};
}

void omit_heap() {
    channel::journal::count_missed_call();
    channel::journal::record(
        {.kind = "host-memory",
         .is_note = true,
         .title = "heap not checked",
         .message = fmt::format(
             "the checker cannot see this process's heap: either LD_PRELOAD no longer begins with {}, "
             "or the executable has a malloc of its own",
             channel::heap_name)},
        {});
}

}  // namespace

const heap::Interface* heap_library() {
    static const heap::Interface* const library = []() -> const heap::Interface* {
        const auto* found = find_function<const heap::Interface>(heap::interface_name);
        if (found == nullptr) return nullptr;
        void* volatile probe = std::malloc(1);
        const bool is_seen = found->find(reinterpret_cast<std::uintptr_t>(probe), 1).size == 1;
        std::free(probe);
        return is_seen ? found : nullptr;
    }();
    return library;
}

channel::CallStack without_allocator(channel::CallStack stack) {
    auto& frames = stack.addresses;
    const auto is_checkers = [](const void* frame) {
        const std::string_view module = channel::locate(frame).module;
        return module.ends_with(channel::heap_name) || module.ends_with(channel::layer_name) ||
               module.find("/libasan.so") != std::string_view::npos;
    };
    std::fill(std::remove_if(frames.begin(), frames.end(), is_checkers), frames.end(), nullptr);
    return stack;
}

bool is_mapped(std::uintptr_t address, std::size_t bytes) {
    static const auto page_size = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t lead = address % page_size;
    if (bytes > SIZE_MAX - page_size - address) return false;
    // With this flag it only looks the pages up.
    return msync(std::bit_cast<void*>(address - lead), lead + bytes, MS_ASYNC) == 0 || errno != ENOMEM;
}

std::optional<Shortfall> shortfall_at(std::uintptr_t address, std::size_t bytes) {
    if (auto found = ask_sanitizer(address, bytes)) return found;
    if (const heap::Block stack = live_stack(); address - stack.begin < stack.size)
        return shortfall_on_stack(address, bytes);
    if (const auto variable = variable_at(std::bit_cast<void*>(address))) {
        if (variable->begin + variable->size - address >= bytes) return {};
        return shortfall_in({variable->begin, variable->size}, address, bytes,
                            fmt::format("the variable '{}'", demangled(variable->name)));
    }
    if (heap_library() == nullptr) {
        omit_heap();
    } else if (const heap::Block block = heap_library()->find(address, bytes); block.begin != 0) {
        if (block.freed_by != nullptr) return freed_block(block.size, {{block.freed_by}});
        return shortfall_in(block, address, bytes, "a heap block");
    }
    return shortfall_in_mapping(address, bytes);
}

}  // namespace clarion::checks::host_memory
