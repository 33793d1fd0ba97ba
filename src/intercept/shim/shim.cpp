// Some loaders, such as the CUDA toolkit's, ignore OPENCL_LAYERS. The shim is a libOpenCL.so.1 that comes
// first on the library path, opens the loader that the program would have got, and adds the layer where
// that one does not. Another loader in its place would list other platforms, or in another order.

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>

#include "base/inert_text.hpp"
#include "channel/clock.hpp"
#include "channel/environment.hpp"
#include "channel/loaded_module.hpp"
#include "channel/parts.hpp"
#include "intercept/shim/exports.hpp"
#include "intercept/shim/loader_search.hpp"

namespace clarion::intercept {

namespace {

constexpr cl_uint dispatch_size = sizeof(cl_icd_dispatch) / sizeof(void*);

cl_icd_dispatch loader_functions;
cl_icd_dispatch layered_functions;

[[noreturn]] void give_up(const std::string& reason) {
    std::fprintf(stderr, "clarion: %s\n", base::inert(reason).c_str());
    _exit(1);
}

void* open_loader(const std::filesystem::path& name, const void* first_caller) {
    std::string problem = "none was found";
    for (const std::filesystem::path& file : loader_candidates(name, first_caller)) {
        if (void* loader = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL)) return loader;
        problem = dlerror();
    }
    give_up("cannot open an OpenCL loader: " + problem);
}

template <class Function>
Function* function_of(void* layer, const char* name) {
    void* found = dlsym(layer, name);
    if (found == nullptr) give_up(std::string("Clarion's layer is not this release's: ") + dlerror());
    return reinterpret_cast<Function*>(found);
}

/// Does what a loader that knows layers would have done.
cl_icd_dispatch initialise(void* layer) {
    auto* init = function_of<cl_int(cl_uint, const cl_icd_dispatch*, cl_uint*, const cl_icd_dispatch**)>(
        layer, "clInitLayer");
    cl_uint size = 0;
    const cl_icd_dispatch* layer_functions = nullptr;
    if (init(dispatch_size, &loader_functions, &size, &layer_functions) != CL_SUCCESS) {
        give_up("Clarion's layer did not start");
    }
    using Entries = std::array<void*, dispatch_size>;
    auto entries = std::bit_cast<Entries>(loader_functions);
    const auto* overrides = reinterpret_cast<void* const*>(layer_functions);
    for (cl_uint i = 0; i < size && i < dispatch_size; ++i) {
        if (overrides[i] != nullptr) entries[i] = overrides[i];
    }
    return std::bit_cast<cl_icd_dispatch>(entries);
}

cl_icd_dispatch with_layer(const std::filesystem::path& file) {
    void* layer = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (layer == nullptr) give_up(std::string("cannot load Clarion's layer: ") + dlerror());

    // A loader opens its drivers at its first call, and reads OPENCL_LAYERS then, if at all.
    const std::int64_t since = channel::now();
    cl_uint platforms = 0;
    loader_functions.clGetPlatformIDs(0, nullptr, &platforms);
    const bool has_layer = function_of<bool(const void*)>(layer, "clarion_layer_is_in_loader")(
        reinterpret_cast<const void*>(loader_functions.clGetPlatformIDs));
    const cl_icd_dispatch functions = has_layer ? loader_functions : initialise(layer);
    function_of<void(std::int64_t)>(layer, "clarion_drivers_loaded")(since);
    return functions;
}

}  // namespace

const cl_icd_dispatch& dispatch_for(const void* caller) {
    static std::once_flag started;
    // A loader or a driver may call exported functions while it starts.
    thread_local bool is_starting = false;
    if (is_starting) return loader_functions;
    std::call_once(started, [caller] {
        is_starting = true;
        const std::filesystem::path shim = channel::locate(&loader_functions).module;
        loader_functions = dispatch_of(open_loader(shim.filename(), caller));
        const bool is_in_a_run = std::getenv(channel::variable::run_folder) != nullptr;
        layered_functions = is_in_a_run ? with_layer(shim.parent_path().parent_path() / channel::layer_name)
                                        : loader_functions;
        is_starting = false;
    });
    return layered_functions;
}

}  // namespace clarion::intercept
