#include "channel/loaded_module.hpp"

#include <dlfcn.h>
#include <link.h>

namespace clarion::channel {

namespace {

const link_map* module_holding(const void* address) {
#ifdef DLFO_EH_SEGMENT_TYPE
    // Since glibc 2.35. It neither searches symbols nor locks, as dladdr1() does.
    dl_find_object found{};
    return _dl_find_object(const_cast<void*>(address), &found) == 0 ? found.dlfo_link_map : nullptr;
#else
    Dl_info symbol{};
    void* module = nullptr;
    return dladdr1(address, &symbol, &module, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(module)
                                                                    : nullptr;
#endif
}

}  // namespace

ModuleAddress locate(const void* address) {
    const link_map* module = module_holding(address);
    if (module == nullptr) return {};
    return {module->l_name, reinterpret_cast<std::uintptr_t>(address) - module->l_addr};
}

}  // namespace clarion::channel
