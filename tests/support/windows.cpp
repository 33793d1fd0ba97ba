#include <map>
#include <mutex>

#include "base/system/paths.hpp"
#include "base/system/windows/win32.hpp"
#include "support/process.hpp"
#include "support/support.hpp"
#include "support/system.hpp"

namespace clarion::test {

namespace win32 = base::win32;

namespace {

/// Backslashes are special only before a quote.
std::string quoted_word(const std::string& word) {
    std::string text = "\"";
    std::size_t slashes = 0;
    for (const char letter : word) {
        if (letter == '"') text.append(slashes + 1, '\\');
        slashes = letter == '\\' ? slashes + 1 : 0;
        text += letter;
    }
    return text.append(slashes, '\\') + '"';
}

std::wstring environment_block(const std::vector<std::string>& changes) {
    std::map<std::wstring, std::wstring> entries;
    const auto add = [&](const std::wstring& entry) { entries[entry.substr(0, entry.find('=', 1))] = entry; };
    const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> own(GetEnvironmentStringsW(),
                                                                           FreeEnvironmentStringsW);
    for (const wchar_t* entry = own.get(); *entry != 0; entry += std::wcslen(entry) + 1) add(entry);
    for (const std::string& change : changes) {
        if (change.starts_with("-u")) {
            entries.erase(win32::wide(change.substr(2)));
        } else {
            add(win32::wide(change));
        }
    }
    std::wstring block;
    for (const auto& [name, entry] : entries) block.append(entry).push_back(0);
    return block;
}

win32::Handle start(std::wstring line, std::wstring environment, const std::filesystem::path& out,
                    const std::filesystem::path& err) {
    static std::mutex mutex;  // Or another thread's child would inherit these files.
    const std::scoped_lock lock(mutex);
    const auto open = [](const std::filesystem::path& file) {
        SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
        return win32::Handle(CreateFileW(file.c_str(), GENERIC_READ | GENERIC_WRITE,
                                         FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, OPEN_EXISTING, 0,
                                         nullptr));
    };
    const win32::Handle streams[]{open("NUL"), open(out), open(err)};
    STARTUPINFOW startup{.cb = sizeof startup,
                         .dwFlags = STARTF_USESTDHANDLES,
                         .hStdInput = streams[0].get(),
                         .hStdOutput = streams[1].get(),
                         .hStdError = streams[2].get()};
    PROCESS_INFORMATION started{};
    if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_UNICODE_ENVIRONMENT,
                       environment.data(), nullptr, &startup, &started) == FALSE) {
        throw std::runtime_error(win32::narrow(line) + ": " + win32::last_error());
    }
    CloseHandle(started.hThread);
    return win32::Handle(started.hProcess);
}

}  // namespace

Outcome run_process(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
    std::string line;
    for (const std::string& word : command) line += quoted_word(word) + ' ';
    const TempDir folder;
    const auto out = folder.write("out", "");
    const auto err = folder.write("err", "");
    const win32::Handle child = start(win32::wide(line), environment_block(environment), out, err);
    WaitForSingleObject(child.get(), INFINITE);
    DWORD status = 0;
    GetExitCodeProcess(child.get(), &status);
    return {static_cast<int>(status), read_text(out), read_text(err)};
}

std::string built_program(const std::string& name) {
    return base::text_of(base::own_program().parent_path() / (name + ".exe"));
}

void set_variable(const char* name, const std::string& value) {
    _wputenv_s(win32::wide(name).c_str(), win32::wide(value).c_str());
}

bool is_under_wine() {
    return win32::function_in<void()>(L"ntdll.dll", "wine_get_version") != nullptr;
}

Pages::Pages(std::size_t bytes)
    : start_(static_cast<std::uint8_t*>(VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS)),
             [](void* held) { VirtualFree(held, 0, MEM_RELEASE); }) {
    if (!start_) throw std::bad_alloc();
}

std::size_t Pages::page_size() {
    SYSTEM_INFO system{};
    GetSystemInfo(&system);
    return system.dwPageSize;
}

void Pages::open(std::size_t first, std::size_t bytes, bool to_write) const {
    if (VirtualAlloc(data() + first, bytes, MEM_COMMIT, to_write ? PAGE_READWRITE : PAGE_READONLY) == nullptr)
        throw std::bad_alloc();
}

}  // namespace clarion::test
