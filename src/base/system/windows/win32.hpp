#pragma once

// <windows.h> without its min and max macros, and what its users share.

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <memory>
#include <string>
#include <string_view>
#include <system_error>

namespace clarion::base::win32 {

/// What is not UTF-8 becomes U+FFFD.
inline std::wstring wide(std::string_view text) {
    std::wstring result(text.size(), L'\0');
    const auto size = static_cast<int>(text.size());
    result.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, result.data(), size));
    return result;
}

inline std::string narrow(std::wstring_view text) {
    std::string result(3 * text.size(), '\0');
    const auto size = static_cast<int>(text.size());
    result.resize(
        WideCharToMultiByte(CP_UTF8, 0, text.data(), size, result.data(), 3 * size, nullptr, nullptr));
    return result;
}

/// From a call that fills a buffer and gives the length, as GetEnvironmentVariableW does. Empty if it fails.
template <class Call>
std::wstring string_from(const Call& call) {
    constexpr DWORD longest = 32768;  // Of a path or a variable, with its NUL.
    std::wstring text(MAX_PATH, L'\0');
    DWORD length = call(text.data(), MAX_PATH);
    if (length >= MAX_PATH) {
        text.resize(longest);
        length = call(text.data(), longest);
    }
    text.resize(length);
    return text;
}

/// GetLastError() in words.
inline std::string last_error() {
    const DWORD code = GetLastError();
    std::wstring text(512, L'\0');
    text.resize(FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, code, 0,
                               text.data(), static_cast<DWORD>(text.size()), nullptr));
    text.erase(text.find_last_not_of(L".\r\n") + 1);
    return text.empty() ? "error " + std::to_string(code) : narrow(text);
}

/// A function that no import library names. Null if the loaded module lacks it.
template <class Function>
Function* function_in(const wchar_t* module, const char* name) {
    return reinterpret_cast<Function*>(
        reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(module), name)));
}

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};

using Handle = std::unique_ptr<void, HandleCloser>;

}  // namespace clarion::base::win32
