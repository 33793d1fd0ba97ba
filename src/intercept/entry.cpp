// What the ICD loader sees of the layer.

#include "intercept/driver.hpp"

#include <CL/cl_layer.h>
#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <mutex>
#include <new>
#include <vector>

#include "channel/environment.hpp"
#include "channel/journal.hpp"
#include "intercept/mirror/bypass.hpp"
#include "intercept/query.hpp"
#include "intercept/routes.hpp"
#include "intercept/tool.hpp"

namespace clarion::intercept {

namespace {

constexpr cl_uint table_entries = sizeof(cl_icd_dispatch) / sizeof(void*);

std::atomic<bool> is_intercepting = false;
cl_icd_dispatch layer_table{};

/// The loaders that have added the layer, each by an address inside it. Calls come during exit too.
struct Loaders {
    std::mutex mutex;
    std::vector<const void*> callers;
};

Loaders& loaders() {
    static auto* all = new Loaders;
    return *all;
}

/// Gives whether it is the first.
bool add_loader(const void* caller) {
    const std::scoped_lock lock(loaders().mutex);
    loaders().callers.push_back(caller);
    return loaders().callers.size() == 1;
}

void start_intercepting() {
    tools();
    install_routes(layer_table);
    channel::journal::begin();
    is_intercepting = true;
}

bool is_same_library(const void* one, const void* other) {
    Dl_info first{};
    Dl_info second{};
    return dladdr(one, &first) != 0 && dladdr(other, &second) != 0 && first.dli_fbase == second.dli_fbase;
}

/// Python packages bring loaders of their own. A handle leads to its driver through any loader, so the calls
/// of a further one can share the first one's routes; only its list of platforms is its own.
const cl_icd_dispatch* table_for_further_loader(const cl_icd_dispatch* target, const void* loader) {
    // Routing the calls of a loader that lies below the layer would go round in a circle.
    if (!is_intercepting || is_same_library(loader, reinterpret_cast<const void*>(driver.clFinish)))
        return target;
    auto* table = new (std::nothrow) cl_icd_dispatch(layer_table);
    if (table == nullptr) return target;
    table->clGetPlatformIDs = target->clGetPlatformIDs;
    table->clGetPlatformInfo = target->clGetPlatformInfo;
    table->clGetDeviceIDs = target->clGetDeviceIDs;
    table->clCreateContext = target->clCreateContext;
    table->clCreateContextFromType = target->clCreateContextFromType;
    for (const ObjectType type : {ObjectType::platform, ObjectType::device, ObjectType::context})
        allow_unseen(type);
    return table;
}

void end_tools(int /*exit_status*/, void* /*unused*/) {
    try {
        notify(&Tool::at_exit);
    } catch (const std::exception&) {
        // The program's exit status matters more than a tool's last word.
    }
}

// Other libraries' destructors may run after this one and release more. A handler registered now runs
// after them all.
[[gnu::destructor]] void end_tools_last() {
    if (is_intercepting && on_exit(end_tools, nullptr) != 0) end_tools(0, nullptr);
}

}  // namespace

}  // namespace clarion::intercept

using namespace clarion::intercept;

extern "C" [[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info param_name,
                                                                size_t param_value_size, void* param_value,
                                                                size_t* param_value_size_ret) {
    static constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    static constexpr char name[] = "clarion";
    switch (param_name) {
        case CL_LAYER_API_VERSION:
            return answer(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
        case CL_LAYER_NAME:
            return answer(name, sizeof name, param_value_size, param_value, param_value_size_ret);
        default: return CL_INVALID_VALUE;
    }
}

extern "C" [[gnu::visibility("default")]] cl_int clInitLayer(cl_uint num_entries,
                                                             const cl_icd_dispatch* target_dispatch,
                                                             cl_uint* num_entries_ret,
                                                             const cl_icd_dispatch** layer_dispatch_ret) {
    if (target_dispatch == nullptr || num_entries_ret == nullptr || layer_dispatch_ret == nullptr) {
        return CL_INVALID_VALUE;
    }
    *num_entries_ret = std::min(num_entries, table_entries);
    if (!add_loader(__builtin_return_address(0))) {
        *layer_dispatch_ret = table_for_further_loader(target_dispatch, __builtin_return_address(0));
        return CL_SUCCESS;
    }
    std::memcpy(&driver, target_dispatch, *num_entries_ret * sizeof(void*));
    layer_table = driver;
    *layer_dispatch_ret = &layer_table;
    try {
        if (std::getenv(clarion::channel::variable::run_folder) != nullptr) start_intercepting();
    } catch (const std::exception&) {
        return CL_OUT_OF_HOST_MEMORY;
    }
    return CL_SUCCESS;
}

extern "C" [[gnu::visibility("default")]] void clarion_drivers_loaded(std::int64_t since) {
    try {
        if (is_intercepting) notify(&Tool::drivers_loaded, since);
    } catch (const std::exception&) {
        clarion::channel::journal::count_missed_call();
    }
}

/// Whether the loader that has this function has added the layer. That another has says nothing of it.
extern "C" [[gnu::visibility("default")]] bool clarion_layer_is_in_loader(const void* function) {
    const std::scoped_lock lock(loaders().mutex);
    return std::ranges::any_of(loaders().callers,
                               [function](const void* caller) { return is_same_library(caller, function); });
}
