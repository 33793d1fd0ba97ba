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

bool is_between_program_and_layer(std::string_view module, std::string_view layer) {
    const std::string_view name = module.substr(module.rfind('/') + 1);
    return !module.empty() &&
           (module == layer || name.starts_with("libOpenCL.so") || name.starts_with("libclarion.so"));
}

_Unwind_Reason_Code take_frame(_Unwind_Context* frame, void* state) {
    Walk& walk = *static_cast<Walk*>(state);
    auto* address = reinterpret_cast<void*>(_Unwind_GetIP(frame));  // NOLINT(performance-no-int-to-ptr)
    if (address == nullptr) return _URC_END_OF_STACK;
    if (!std::exchange(walk.is_past_here, true)) return _URC_NO_REASON;
    if (walk.depth == 0 && is_between_program_and_layer(locate(address).module, walk.layer)) {
        return _URC_NO_REASON;
    }
    walk.stack.addresses[walk.depth++] = address;
    return walk.depth < CallStack::max_depth ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

[[gnu::noinline]] CallStack CallStack::here() {
    Walk walk{.layer = locate(reinterpret_cast<void*>(&take_frame)).module};
    _Unwind_Backtrace(take_frame, &walk);
    return walk.stack;
}

std::size_t CallStack::hash() const {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(addresses.data()), sizeof addresses});
}

}  // namespace clarion::channel
