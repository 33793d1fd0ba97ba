#include <dlfcn.h>
#include <pthread.h>

#include "runtime/system.hpp"

namespace clarion::detail {

void on_fork(void (*notice)()) {
    pthread_atfork(nullptr, nullptr, notice);
}

bool library_is_loaded(const std::string& name) {
    return dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr;
}

std::optional<std::string> library_load_error(const std::string& name) {
    if (dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr) return std::nullopt;
    return dlerror();
}

}  // namespace clarion::detail
