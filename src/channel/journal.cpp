#include "channel/journal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <new>

#include "base/checksum.hpp"
#include "base/text.hpp"
#include "channel/environment.hpp"
#include "channel/journal_entries.hpp"

namespace clarion::channel::journal {

namespace {

Counter* counter_for(EntryType type, std::string_view name) {
    Header* header = mapped();
    if (header == nullptr) return nullptr;
    Entry* entry = count_site(*header, type, site_for(type, SiteHash().add(name).value()), 0,
                              [name] { return Stored{{.kernel = std::string(name)}}; });
    return entry != nullptr ? &entry->count : nullptr;
}

}  // namespace

void begin() {
    if (Header* header = mapped()) ++header->processes;
}

void record(const Finding& finding, const std::vector<HostPlace>& places, std::string_view variant) {
    Header* header = mapped();
    if (header == nullptr) return;
    const auto describe = [&] { return stored_form(finding, places, variant); };
    const EntryType type = finding.is_note ? EntryType::note : EntryType::finding;
    Counter& lost = finding.is_note ? header->lost_notes : header->lost_findings;
    try {
        if (count_site(*header, type, site_of(finding, places, variant), finding.count, describe) == nullptr)
            ++lost;
    } catch (const std::bad_alloc&) {
        ++lost;
    }
}

void record_source(std::string_view text, const CallStack& given) {
    const std::string folder = base::environment(variable::run_folder);
    if (folder.empty() || text.size() > longest_source) return;
    const std::string path =
        fmt::format("{}/{}{:x}", folder, source_prefix(base::checksum(text)), SiteHash().add(given).value());
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) return;
    std::error_code gone;
    Finding context{.message = std::filesystem::current_path(gone)};
    std::getline(std::ifstream("/proc/self/cmdline"), context.log, '\n');
    const std::string bytes = encoded(stored_form(context, {{"given", given}}, {})).append(text);
    if (write(file, bytes.data(), bytes.size()) != std::ssize(bytes)) unlink(path.c_str());
    close(file);
}

Counter* launch_counter(std::string_view kernel) {
    return counter_for(EntryType::launch_counter, kernel);
}

Counter* shared_counter(std::string_view name) {
    return counter_for(EntryType::tools_counter, name);
}

void count_open_launches(int change) {
    if (Header* header = mapped()) header->launches_open += change;
}

void count_checked_launch() {
    if (Header* header = mapped()) ++header->launches_checked;
}

void count_unchecked_launch(std::string_view kernel, std::string_view reason) {
    const Omission everything{.reason = std::string(reason)};
    count_partly_checked_launch(kernel, {&everything, 1});
}

void count_partly_checked_launch(std::string_view kernel, std::span<const Omission> omissions) {
    Header* header = mapped();
    if (header == nullptr) return;
    ++header->launches_unchecked;
    for (const Omission& omission : omissions) {
        const std::uint64_t site = SiteHash().add(kernel).add(omission.checks).add(omission.reason).value();
        count_site(*header, EntryType::unchecked_launch, site, 1, [&] {
            return Stored{
                {.title = omission.checks, .kernel = std::string(kernel), .message = omission.reason}};
        });
    }
}

void count_skipped_launch() {
    if (Header* header = mapped()) ++header->launches_skipped;
}

void count_missed_call() {
    if (Header* header = mapped()) ++header->calls_unchecked;
}

void count_lost_event() {
    if (Header* header = mapped()) ++header->lost_events;
}

}  // namespace clarion::channel::journal
