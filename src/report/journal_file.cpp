#include "report/journal_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>
#include <system_error>

#include "base/checksum.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "channel/journal_layout.hpp"
#include "report/journal_decoder.hpp"

namespace clarion::report {

namespace {

void read_exactly(int file, std::uint64_t offset, void* target, std::uint64_t size) {
    if (pread(file, target, size, static_cast<off_t>(offset)) != static_cast<ssize_t>(size)) throw Damaged();
}

Site read_site(int file, std::uint64_t offset, const channel::journal::Entry& entry) {
    if (entry.text_size > channel::journal::file_size) throw Damaged();
    std::string bytes(entry.text_size, '\0');
    read_exactly(file, offset + sizeof entry, bytes.data(), bytes.size());
    Decoder decoder{bytes};
    Site site = decode_site(decoder);
    site.finding.count = entry.count;
    return site;
}

Site unfinished_launch(Site site, const char* message) {
    site.finding.kind = "unfinished-launch";
    site.finding.is_note = true;
    site.finding.title = "unfinished launch";
    site.finding.message = site.variant = message;
    return site;
}

void add_unchecked(Report& report, const channel::Finding& launches) {
    auto same = std::ranges::find_if(report.unchecked, [&](const UncheckedLaunches& known) {
        return known.reason == launches.message && known.checks == launches.title;
    });
    if (same == report.unchecked.end())
        same = report.unchecked.insert(same, {.reason = launches.message, .checks = launches.title});
    same->count += launches.count;
    if (!launches.kernel.empty()) same->kernels.push_back(launches.kernel);
}

void read_entries(Report& report, int file, const channel::journal::Header& header) {
    using channel::journal::EntryType;
    std::map<std::uint64_t, channel::journal::Entry> entries;
    std::set<std::uint64_t> sites;
    for (std::uint64_t offset : header.chains) {
        while (offset != 0) {
            const auto [position, is_new] = entries.try_emplace(offset);
            if (!is_new) throw Damaged();
            read_exactly(file, offset, &position->second, sizeof(channel::journal::Entry));
            sites.insert(position->second.site);
            offset = position->second.next;
        }
    }
    std::vector<Site> unfinished;
    for (const auto& [offset, entry] : entries) {
        if (entry.type == EntryType::tools_counter) continue;
        if (entry.count == 0 && entry.type >= EntryType::launch_counter) continue;
        if (entry.type == EntryType::early_finding && sites.contains(site_for(entry.type, entry.site)))
            continue;
        Site site = read_site(file, offset, entry);
        switch (entry.type) {
            case EntryType::finding:
            case EntryType::note:
            case EntryType::early_finding:
                (site.finding.is_note ? report.notes : report.findings).push_back(std::move(site));
                break;
            case EntryType::unchecked_launch: add_unchecked(report, site.finding); break;
            case EntryType::launch_counter: report.launch_counts[site.finding.kernel] = entry.count; break;
            case EntryType::running_launch:
                unfinished.insert(
                    unfinished.begin(),
                    unfinished_launch(std::move(site), "it was running when the program ended"));
                break;
            case EntryType::open_launch:
                unfinished.push_back(
                    unfinished_launch(std::move(site), "it had not been seen to end when the program did"));
                break;
            default: throw Damaged();
        }
    }
    report.notes.insert(report.notes.begin(), unfinished.begin(), unfinished.end());
}

void read_into(Report& report, int file) {
    const auto header = std::make_unique<channel::journal::Header>();
    read_exactly(file, 0, header.get(), sizeof *header);
    if (header->magic != channel::journal::magic) throw Damaged();
    report.saw_opencl = header->processes > 0;
    report.launches_checked = header->launches_checked;
    report.launches_unchecked = header->launches_unchecked;
    report.launches_skipped = header->launches_skipped;
    report.calls_unchecked = header->calls_unchecked;
    if (const std::uint64_t open = header->launches_open; open > 0) {
        report.launches_unchecked += open;
        report.unchecked.push_back({"the program ended before it had waited for the device", open});
    }
    if (const std::uint64_t lost = header->lost_findings; lost > 0) {
        report.failures.push_back(fmt::format("the journal filled up, and findings were lost: {}", lost));
    }
    if (const std::uint64_t lost = header->lost_events; lost > 0) {
        report.failures.push_back(
            fmt::format("the event log could not be written, and events were lost: {}; set TMPDIR to a "
                        "folder with more room",
                        lost));
    }
    if (header->lost_notes > 0) report.warnings.emplace_back("there were more notes than the journal holds");
    read_entries(report, file, *header);
}

void read_events(const std::string& file, const EventReader& read) {
    if (file.empty()) return;  // Its space was never reserved.
    Decoder whole{file};
    for (Decoder records{whole.take(whole.next())}; !records.rest.empty();) {
        const auto head = records.next<channel::event_log::RecordHead>();
        read({head.type, records.take(head.fields_size), records.take(head.text_size)});
    }
}

/// One that a process did not finish writing costs only its origins.
void read_source(Report& report, std::uint64_t checksum, const std::filesystem::path& file) try {
    const std::string bytes = base::read_file(file, 2 * channel::journal::longest_source);
    Decoder decoder{bytes};
    const Site context = decode_site(decoder);
    if (context.places.empty() || base::checksum(decoder.rest) != checksum) return;
    report.sources[checksum].push_back({std::string(decoder.rest), context.places.front(),
                                        context.finding.message,
                                        base::split(context.finding.log, {"\0", 1})});
} catch (const std::exception&) {
    return;
}

/// Those that the sites have lines of, or all, since an event may name any.
void read_sources(Report& report, const std::set<std::filesystem::path>& files, bool all) {
    std::set<std::uint64_t> checksums;
    for (const std::vector<Site>* sites : {&report.findings, &report.notes}) {
        for (const Site& site : *sites)
            checksums.insert({site.finding.line.source, site.finding.other_line.source});
    }
    for (const auto& file : files) {
        const std::vector<std::string> parts = base::fields(file.filename().native(), '-');
        const auto checksum = base::whole_text_as<std::uint64_t>(parts.size() > 1 ? parts[1] : "");
        if (checksum && (all || checksums.contains(*checksum)) &&
            file.filename().native().starts_with(channel::journal::source_prefix(*checksum)))
            read_source(report, *checksum, file);
    }
}

int create_journal(const std::filesystem::path& path) {
    const auto header = std::make_unique<channel::journal::Header>();
    header->magic = channel::journal::magic;
    header->used = sizeof *header;
    const int file = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    int error = file < 0 ? errno : posix_fallocate(file, 0, channel::journal::file_size);
    if (error == 0 && pwrite(file, header.get(), sizeof *header, 0) != sizeof *header) error = EIO;
    if (error == 0) return file;
    if (file >= 0) close(file);
    throw std::runtime_error(fmt::format("cannot reserve {} MiB for '{}': {}; set TMPDIR to another folder",
                                         channel::journal::file_size >> 20, path.string(),
                                         std::generic_category().message(error)));
}

}  // namespace

JournalFile::JournalFile(const std::filesystem::path& run_folder)
    : path_(run_folder / channel::journal::file_name), file_(create_journal(path_)) {}

JournalFile::~JournalFile() {
    close(file_);
}

bool JournalFile::is_in_use() const {
    if (flock(file_, LOCK_EX | LOCK_NB) != 0) return errno == EWOULDBLOCK;
    flock(file_, LOCK_UN);
    return false;
}

std::vector<Activity> JournalFile::activities() const {
    decltype(channel::journal::Header::activities) slots{};
    if (pread(file_, &slots, sizeof slots, offsetof(channel::journal::Header, activities)) != sizeof slots)
        return {};
    std::vector<Activity> found;
    for (const channel::journal::Activity& slot : slots) {
        // A process that was killed leaves its slot taken.
        if (slot.since == 0 || slot.process <= 0 || getpgid(static_cast<pid_t>(slot.process)) < 0) continue;
        found.push_back(
            {{slot.text.data(), strnlen(slot.text.data(), slot.text.size())},
             std::chrono::steady_clock::time_point(std::chrono::nanoseconds(slot.since.load() & INT64_MAX))});
    }
    return found;
}

Report JournalFile::read(const EventReader& read_event) const {
    Report report;
    try {
        read_into(report, file_);
    } catch (const Damaged&) {
        report.failures.emplace_back(
            "the journal was overwritten, perhaps through a wild pointer in the program");
    }
    std::error_code error;
    const std::set<std::filesystem::path> files(
        std::filesystem::directory_iterator(path_.parent_path(), error), {});
    read_sources(report, files, /*all=*/read_event != nullptr);
    try {
        for (const auto& file : files) {
            if (read_event && file.filename().string().starts_with(channel::event_log::file_prefix))
                read_events(base::read_file(file, channel::event_log::file_size), read_event);
        }
    } catch (const Damaged&) {
        report.failures.emplace_back(
            "the event log was overwritten, perhaps through a wild pointer in the program");
    }
    if (!std::filesystem::exists(path_, error)) {
        report.failures.push_back(fmt::format(
            "the journal '{}' was removed during the run, so findings may be missing; set TMPDIR to a folder "
            "that the program leaves alone",
            path_.string()));
    }
    return report;
}

}  // namespace clarion::report
