#include "base/system/paths.hpp"

#include <algorithm>

#include "base/system/environment.hpp"
#include "base/system/windows/win32.hpp"

namespace clarion::base {

namespace fs = std::filesystem;

std::string environment(const char* name) {
    const std::wstring key = win32::wide(name);
    return win32::narrow(win32::string_from(
        [&](wchar_t* text, DWORD size) { return GetEnvironmentVariableW(key.c_str(), text, size); }));
}

std::string text_of(const fs::path& path) {
    return win32::narrow(path.native());
}

fs::path path_from(std::string_view text) {
    return win32::wide(text);
}

std::string path_for_driver(const fs::path& path) {
    const fs::path whole = fs::absolute(path);
    // Under Wine the driver is a Unix library, which knows no drive letters.
    static auto* const unix_name =
        win32::function_in<char*(const wchar_t*)>(L"kernel32.dll", "wine_get_unix_file_name");
    if (char* const name = unix_name != nullptr ? unix_name(whole.c_str()) : nullptr) {
        const std::string copy = name;
        HeapFree(GetProcessHeap(), 0, name);
        return copy;
    }
    std::string text = text_of(whole);
    std::ranges::replace(text, '\\', '/');
    return text;
}

IncludeFolder include_folder(const fs::path& folder) {
    std::string name = path_for_driver(folder);
    if (name.find(' ') != std::string::npos) {
        // The old 8.3 name has no blank, if the volume keeps one.
        const std::wstring short_name = win32::string_from([&](wchar_t* text, DWORD size) {
            return GetShortPathNameW(fs::absolute(folder).c_str(), text, size);
        });
        if (!short_name.empty()) name = path_for_driver(short_name);
    }
    if (name.ends_with('/') && !name.ends_with(":/")) name.pop_back();
    // OpenCL allows quotes around a folder, though not every driver does.
    return {name.find(' ') == std::string::npos ? name : '"' + name + '"', name + '/'};
}

fs::path home_folder() {
    return path_from(environment("USERPROFILE"));
}

fs::path user_cache_folder() {
    return path_from(environment("LOCALAPPDATA"));
}

fs::path own_program() {
    return win32::string_from(
        [](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); });
}

}  // namespace clarion::base
