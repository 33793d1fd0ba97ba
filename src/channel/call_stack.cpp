#include "channel/call_stack.hpp"

#include <unwind.h>

#include <algorithm>
#include <functional>
#include <string_view>
#include <utility>

#include "channel/loaded_module.hpp"

namespace clarion::channel {

namespace {

/// Where a walk found each return address. While those words are unchanged, the calls are the same, and
/// reading them takes a hundredth of the time of unwinding.
class Trail {
public:
    void add(_Unwind_Context* frame, const void* address) {
        // Only on x86 does a call leave it just there.
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        const auto* word = reinterpret_cast<const void* const*>(_Unwind_GetCFA(frame)) - 1;
        is_whole_ = is_whole_ && length_ < steps_.size() && read(word) == address;
        if (is_whole_) steps_[length_++] = {word, address};
    }

    [[nodiscard]] bool is_unchanged() const {
        return is_whole_ && std::all_of(steps_.begin(), steps_.begin() + length_,
                                        [](const auto& step) { return read(step.first) == step.second; });
    }

private:
    [[gnu::no_sanitize_address]] static const void* read(const void* const* word) { return *word; }

    std::array<std::pair<const void* const*, const void*>, 2 * CallStack::max_depth> steps_{};
    std::size_t length_ = 0;
    bool is_whole_ = true;
};

struct Walk {
    const void* start = nullptr;  ///< The frame of CallStack::here().
    Trail trail;
    std::string_view layer;
    CallStack stack;
    std::size_t depth = 0;
    bool is_past_here = false;
};

bool is_library(std::string_view module, std::string_view name) {
    return module.substr(module.rfind('/') + 1).starts_with(name);
}

_Unwind_Reason_Code take_frame(_Unwind_Context* frame, void* state) {
    Walk& walk = *static_cast<Walk*>(state);
    auto* address = reinterpret_cast<void*>(_Unwind_GetIP(frame));  // NOLINT(performance-no-int-to-ptr)
    if (address == nullptr) return _URC_END_OF_STACK;
    if (!std::exchange(walk.is_past_here, true)) return _URC_NO_REASON;
    walk.trail.add(frame, address);
    if (walk.depth == 0) {
        const std::string_view module = locate(address).module;
        if (!module.empty() && (module == walk.layer || is_library(module, "libOpenCL")))
            return _URC_NO_REASON;
        if (is_library(module, "libclarion.so")) {
            walk.stack.is_from_library = true;
            return _URC_NO_REASON;
        }
    } else if (walk.stack.python != nullptr && locate(address).module == locate(python_interpreter()).module)
        return _URC_END_OF_STACK;
    walk.stack.addresses[walk.depth++] = address;
    return walk.depth < CallStack::max_depth ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

[[gnu::noinline]] CallStack CallStack::here() {
    thread_local std::array<Walk, 8> recent;
    thread_local std::size_t walks = 0;
    const void* start = __builtin_frame_address(0);
    const PythonStack* python = python_stack_here();
    for (Walk& earlier : recent) {
        if (earlier.start != start || (earlier.stack.python == nullptr) != (python == nullptr) ||
            !earlier.trail.is_unchanged())
            continue;
        earlier.stack.python = python;
        return earlier.stack;
    }
    Walk walk{.start = start,
              .layer = locate(reinterpret_cast<void*>(&take_frame)).module,
              .stack = {.python = python}};
    _Unwind_Backtrace(take_frame, &walk);
    recent[walks++ % recent.size()] = walk;
    return walk.stack;
}

std::size_t CallStack::hash() const {
    return std::hash<std::string_view>{}(
               {reinterpret_cast<const char*>(addresses.data()), sizeof addresses}) ^
           std::hash<const PythonStack*>{}(python);
}

}  // namespace clarion::channel
