#include "base/system/libraries.hpp"

#include "base/system/windows/win32.hpp"

namespace clarion::base {

void* load_symbol(const std::filesystem::path& library, const char* name, std::string& reason) {
    const HMODULE module = LoadLibraryW(library.c_str());
    const FARPROC symbol = module != nullptr ? GetProcAddress(module, name) : nullptr;
    if (symbol == nullptr) reason = win32::last_error();
    return reinterpret_cast<void*>(symbol);
}

}  // namespace clarion::base
