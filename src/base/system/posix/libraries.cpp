#include "base/system/libraries.hpp"

#include <dlfcn.h>

namespace clarion::base {

void* load_symbol(const std::filesystem::path& library, const char* name, std::string& reason) {
    void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* symbol = handle != nullptr ? dlsym(handle, name) : nullptr;
    if (symbol == nullptr) reason = dlerror();
    return symbol;
}

}  // namespace clarion::base
