#include "channel/call_stack.hpp"

#include <unwind.h>

#include <functional>
#include <string_view>
#include <utility>

#include "channel/loaded_module.hpp"

namespace clarion::channel {

namespace {

struct Walk {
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
    if (walk.depth == 0) {
        const std::string_view module = locate(address).module;
        if (!module.empty() && (module == walk.layer || is_library(module, "libOpenCL.so")))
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
    Walk walk{.layer = locate(reinterpret_cast<void*>(&take_frame)).module,
              .stack = {.python = python_stack_here()}};
    _Unwind_Backtrace(take_frame, &walk);
    return walk.stack;
}

std::size_t CallStack::hash() const {
    return std::hash<std::string_view>{}(
               {reinterpret_cast<const char*>(addresses.data()), sizeof addresses}) ^
           std::hash<const PythonStack*>{}(python);
}

}  // namespace clarion::channel
