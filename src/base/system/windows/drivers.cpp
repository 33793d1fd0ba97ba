#include "base/system/drivers.hpp"

#include <fmt/core.h>

#include "base/system/windows/win32.hpp"

namespace clarion::base {

namespace {

constexpr std::string_view vendors_key = R"(SOFTWARE\Khronos\OpenCL\Vendors)";

/// Each value's name is a driver's DLL, and 0 turns it on. A GPU's driver may be under its adapter's key
/// instead, where Windows keeps it in order.
std::vector<std::wstring> registered_drivers() {
    HKEY key = nullptr;
    if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, win32::wide(vendors_key).c_str(), 0, KEY_READ, &key) !=
        ERROR_SUCCESS)
        return {};
    std::vector<std::wstring> libraries;
    std::wstring name(16384, L'\0');  // The longest that a value can have.
    for (DWORD index = 0;; ++index) {
        auto length = static_cast<DWORD>(name.size());
        DWORD type = 0;
        DWORD is_off = 0;
        DWORD size = sizeof is_off;
        const LSTATUS status = RegEnumValueW(key, index, name.data(), &length, nullptr, &type,
                                             reinterpret_cast<BYTE*>(&is_off), &size);
        if (status != ERROR_SUCCESS && status != ERROR_MORE_DATA) break;
        if (status == ERROR_SUCCESS && type == REG_DWORD && is_off == 0)
            libraries.emplace_back(name, 0, length);
    }
    RegCloseKey(key);
    return libraries;
}

}  // namespace

std::vector<std::string> find_driver_problems(bool has_platform) {
    std::vector<std::string> problems;
    DWORD usual_mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &usual_mode);  // Or a damaged DLL would open a dialog.
    for (const std::wstring& library : registered_drivers()) {
        const std::string driver =
            fmt::format(R"(the driver {} (from HKLM\{}))", win32::narrow(library), vendors_key);
        if (LoadLibraryW(library.c_str()) == nullptr) {
            problems.push_back(fmt::format("{} fails to load: {}; reinstall it, or remove that entry", driver,
                                           win32::last_error()));
        } else if (!has_platform) {
            problems.push_back(driver + " loads but offers no platform; check that its hardware is present");
        }
    }
    SetThreadErrorMode(usual_mode, nullptr);
    return problems;
}

std::string_view how_to_get_a_driver() {
    return "install your GPU vendor's, or Intel's CPU Runtime for OpenCL to run on the CPU";
}

}  // namespace clarion::base
