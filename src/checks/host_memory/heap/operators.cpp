// C++'s new and delete. The standard library's end in malloc() and free(), and so are only passed on. Those
// of jemalloc and its like go round them, and are replaced by calls of that allocator's malloc() and free().

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>
#include <string_view>

#include "checks/host_memory/heap/allocator.hpp"

namespace clarion::checks::host_memory::heap {

namespace {

// clang-format off
constexpr std::array operator_names{
    "_Znwm", "_ZnwmRKSt9nothrow_t", "_ZnwmSt11align_val_t", "_ZnwmSt11align_val_tRKSt9nothrow_t",
    "_Znam", "_ZnamRKSt9nothrow_t", "_ZnamSt11align_val_t", "_ZnamSt11align_val_tRKSt9nothrow_t",
    "_ZdlPv", "_ZdlPvRKSt9nothrow_t", "_ZdlPvSt11align_val_t", "_ZdlPvSt11align_val_tRKSt9nothrow_t",
    "_ZdaPv", "_ZdaPvRKSt9nothrow_t", "_ZdaPvSt11align_val_t", "_ZdaPvSt11align_val_tRKSt9nothrow_t",
    "_ZdlPvm", "_ZdlPvmSt11align_val_t", "_ZdaPvm", "_ZdaPvmSt11align_val_t"};
// clang-format on

/// One of those names, as an index.
struct Name {
    consteval Name(const char* symbol) {
        while (operator_names.at(index) != std::string_view(symbol)) ++index;
    }

    std::size_t index = 0;
};

struct Operator {
    void* next = nullptr;  ///< Null in a C program, which may yet open a C++ library.
    bool is_passed_on = false;
};

constinit std::array<Operator, operator_names.size()> operators;

const Operator& operator_for(Name name) {
    start();
    return operators[name.index];
}

template <class... More>
void* new_block(Name name, std::align_val_t alignment, std::size_t size, More... more) {
    using Function = void* (*)(std::size_t, More...);
    auto [function, is_passed_on] = operator_for(name);
    if (is_passed_on) return reinterpret_cast<Function>(function)(size, more...);
    void* block = nullptr;
    if (alignment == std::align_val_t{}) {
        block = std::malloc(size);
    } else if (posix_memalign(&block, std::max(static_cast<std::size_t>(alignment), sizeof block), size) !=
               0) {
        block = nullptr;
    }
    if (block != nullptr) return block;
    // The real one runs the new-handler and throws.
    if (function == nullptr)
        function = dlsym(dlopen("libstdc++.so.6", RTLD_LAZY), operator_names[name.index]);
    return reinterpret_cast<Function>(function)(size, more...);
}

template <class... More>
[[gnu::always_inline]] inline void delete_block(Name name, void* block, More... more) {
    const auto [function, is_passed_on] = operator_for(name);
    if (is_passed_on) return reinterpret_cast<void (*)(void*, More...)>(function)(block, more...);
    std::free(block);
}

}  // namespace

void find_operators(const void* allocator) {
    if (dlsym(RTLD_NEXT, operator_names.front()) == nullptr) return;
    // dladdr() searches the module's symbols, which takes too long to do for each.
    const bool are_allocators =
        allocator != nullptr && is_same_module(dlsym(RTLD_NEXT, operator_names.front()), allocator);
    for (std::size_t index = 0; index < operators.size(); ++index) {
        void* function = dlsym(RTLD_NEXT, operator_names[index]);
        operators[index] = {function, function != nullptr && !are_allocators};
    }
}

}  // namespace clarion::checks::host_memory::heap

using clarion::checks::host_memory::heap::delete_block;
using clarion::checks::host_memory::heap::new_block;
using std::align_val_t;
using std::nothrow_t;
using std::size_t;

// A reference is passed as its address.
#define CLARION_DEFINE_OPERATORS(new_form, delete_form, new_name, delete_name)                        \
    void* operator new_form(size_t size) {                                                            \
        return new_block(new_name, {}, size);                                                         \
    }                                                                                                 \
    void* operator new_form(size_t size, const nothrow_t& tag) noexcept {                             \
        return new_block(new_name "RKSt9nothrow_t", {}, size, &tag);                                  \
    }                                                                                                 \
    void* operator new_form(size_t size, align_val_t alignment) {                                     \
        return new_block(new_name "St11align_val_t", alignment, size, alignment);                     \
    }                                                                                                 \
    void* operator new_form(size_t size, align_val_t alignment, const nothrow_t& tag) noexcept {      \
        return new_block(new_name "St11align_val_tRKSt9nothrow_t", alignment, size, alignment, &tag); \
    }                                                                                                 \
    void operator delete_form(void* block) noexcept {                                                 \
        delete_block(delete_name, block);                                                             \
    }                                                                                                 \
    void operator delete_form(void* block, const nothrow_t& tag) noexcept {                           \
        delete_block(delete_name "RKSt9nothrow_t", block, &tag);                                      \
    }                                                                                                 \
    void operator delete_form(void* block, align_val_t alignment) noexcept {                          \
        delete_block(delete_name "St11align_val_t", block, alignment);                                \
    }                                                                                                 \
    void operator delete_form(void* block, align_val_t alignment, const nothrow_t& tag) noexcept {    \
        delete_block(delete_name "St11align_val_tRKSt9nothrow_t", block, alignment, &tag);            \
    }                                                                                                 \
    void operator delete_form(void* block, size_t size) noexcept {                                    \
        delete_block(delete_name "m", block, size);                                                   \
    }                                                                                                 \
    void operator delete_form(void* block, size_t size, align_val_t alignment) noexcept {             \
        delete_block(delete_name "mSt11align_val_t", block, size, alignment);                         \
    }

CLARION_DEFINE_OPERATORS(new, delete, "_Znwm", "_ZdlPv")
CLARION_DEFINE_OPERATORS(new[], delete[], "_Znam", "_ZdaPv")
