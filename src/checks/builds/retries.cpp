#include "checks/builds/retries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

#include "intercept/query.hpp"

namespace clarion::checks::builds {

namespace {

struct Failure {
    std::thread::id thread;
    common::Recorded recorded;
    std::string source;
};

/// Never destroyed, since calls come during exit too.
struct Failures {
    std::mutex mutex;
    std::vector<Failure> pending;
    std::atomic<bool> has_any = false;
};

Failures& failures() {
    static auto* const all = new Failures;
    return *all;
}

std::vector<Failure> take_own_failures() {
    std::vector<Failure> own;
    if (!failures().has_any) return own;
    const std::lock_guard lock(failures().mutex);
    std::erase_if(failures().pending, [&](Failure& failure) {
        if (failure.thread != std::this_thread::get_id()) return false;
        own.push_back(std::move(failure));
        return true;
    });
    failures().has_any = !failures().pending.empty();
    return own;
}

/// The source did not compile, so its text is all there is to go by.
bool defines_kernel(std::string_view source, std::string_view name) {
    constexpr std::string_view blanks = " \t\r\n";
    for (std::size_t at = source.find(name); at != std::string_view::npos; at = source.find(name, at + 1)) {
        const std::string_view before = source.substr(0, source.substr(0, at).find_last_not_of(blanks) + 1);
        const std::size_t next = source.find_first_not_of(blanks, at + name.size());
        if (before.size() < at && before.ends_with("void") && next < source.size() && source[next] == '(')
            return true;
    }
    return false;
}

}  // namespace

void remember_failure(common::Recorded recorded, std::string source) {
    constexpr std::size_t most_pending = 1000;
    const std::lock_guard lock(failures().mutex);
    if (failures().pending.size() == most_pending) return;
    failures().pending.push_back({std::this_thread::get_id(), std::move(recorded), std::move(source)});
    failures().has_any = true;
}

void excuse_failures(const intercept::Build& build, const intercept::Code& code) {
    std::vector<Failure> own = take_own_failures();
    if (own.empty()) return;
    const std::vector<std::string> kernels = intercept::kernel_names_of(build.program);
    for (Failure& failure : own) {
        const auto is_in_failure = [&](const std::string& name) {
            return defines_kernel(failure.source, name);
        };
        if (!failure.source.empty() && failure.source != code.source &&
            std::ranges::none_of(kernels, is_in_failure))
            continue;
        common::withdraw(std::move(failure.recorded),
                         build.options.empty()
                             ? "the program then built it another way"
                             : fmt::format("the program then built it with \"{}\"", build.options));
    }
}

void forget_failures() {
    take_own_failures();
}

}  // namespace clarion::checks::builds
