#pragma once

// Puts a test's own function in front of the OpenCL loader's, for the library's calls too:
//
//     extern "C" cl_int clFinish(cl_command_queue queue) { return REAL(clFinish)(queue); }
//     INTERPOSE(clFinish);

#ifdef _WIN32

#include "base/system/windows/win32.hpp"

#define REAL(function) ::clarion::base::win32::function_in<decltype(::function)>(L"OpenCL.dll", #function)
#define INTERPOSE(function)                      \
    static const bool function##_is_interposed = \
        ::clarion::test::redirect_import(#function, reinterpret_cast<ULONG_PTR>(&::function))

namespace clarion::test {

/// A DLL names the module of each function that it calls, so the library's table of imports is changed.
inline bool redirect_import(const char* name, ULONG_PTR replacement) {
    auto* const image = reinterpret_cast<char*>(GetModuleHandleA(CLARION_LIBRARY_NAME));
    const auto* headers =
        reinterpret_cast<IMAGE_NT_HEADERS*>(image + reinterpret_cast<IMAGE_DOS_HEADER*>(image)->e_lfanew);
    const DWORD imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    const auto real = reinterpret_cast<ULONG_PTR>(base::win32::function_in<void()>(L"OpenCL.dll", name));
    for (auto* module = reinterpret_cast<IMAGE_IMPORT_DESCRIPTOR*>(image + imports); module->Name != 0;
         ++module) {
        for (auto* entry = reinterpret_cast<ULONG_PTR*>(image + module->FirstThunk); *entry != 0; ++entry) {
            DWORD protection = 0;
            if (*entry != real || VirtualProtect(entry, sizeof *entry, PAGE_READWRITE, &protection) == FALSE)
                continue;
            *entry = replacement;
            return true;
        }
    }
    return false;
}

}  // namespace clarion::test

#else

#include <dlfcn.h>

#define REAL(function) reinterpret_cast<decltype(&::function)>(dlsym(RTLD_NEXT, #function))
#define INTERPOSE(function) static_assert(true, "the dynamic linker takes the first definition")

#endif
