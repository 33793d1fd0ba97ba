#include "channel/journal.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <new>

#include "base/inert_text.hpp"
#include "channel/environment.hpp"
#include "channel/journal_layout.hpp"
#include "channel/loaded_module.hpp"

namespace clarion::channel::journal {

namespace {

/// Null outside a run.
Header* map_file() {
    const char* folder = std::getenv(variable::run_folder);
    if (folder == nullptr) return nullptr;
    const std::string path = std::string(folder) + "/" + file_name;
    const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
    // Either the run is over, or the command will find the file gone and say so.
    if (file < 0 && errno == ENOENT) return nullptr;
    void* memory =
        file < 0 ? MAP_FAILED : mmap(nullptr, file_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) {
        std::fprintf(stderr, "clarion: cannot open '%s': %s; stopping, since findings would be lost\n",
                     base::inert(path).c_str(), std::strerror(errno));
        _exit(1);
    }
    // The lock lasts as long as the mapping, and tells the command that a checked process still runs.
    flock(file, LOCK_SH);
    close(file);
    return static_cast<Header*>(memory);
}

/// Without a guarded static, which a fork() in another thread could leave locked. A race only maps it twice.
Header* mapped() {
    static constinit std::atomic<Header*> header = nullptr;
    if (header == nullptr) {
        if (Header* fresh = map_file()) header = fresh;
    }
    return header;
}

class SiteHash {
public:
    SiteHash& add(std::uint64_t number) {
        value_ = (value_ ^ number) * 0x9e3779b97f4a7c15;
        value_ ^= value_ >> 32;
        return *this;
    }
    SiteHash& add(std::string_view text) { return add(std::hash<std::string_view>{}(text)); }
    [[nodiscard]] std::uint64_t value() const { return value_; }

private:
    std::uint64_t value_ = 1;
};

std::uint64_t site_of(const Finding& finding, const std::vector<HostPlace>& places,
                      std::string_view variant) {
    SiteHash hash;
    hash.add(finding.kind).add(finding.is_note).add(finding.title).add(finding.kernel).add(variant);
    hash.add(finding.line.file).add(finding.line.number).add(finding.line.text);
    if (finding.line.number == 0 && !places.empty()) {
        for (const void* address : places.front().stack.addresses) {
            if (address == nullptr) break;
            const ModuleAddress located = locate(address);
            hash.add(located.module).add(located.offset);
        }
    }
    return hash.value();
}

struct Encoder {
    template <class Number>
    void number(Number value) {
        const auto wide = static_cast<std::uint64_t>(value);
        bytes.append(reinterpret_cast<const char*>(&wide), sizeof wide);
    }
    template <class Items>
    void length(const Items& items) {
        number(items.size());
    }
    void text(std::string& value) {
        constexpr std::size_t longest = 32768;
        if (value.size() > longest) value.replace(longest, std::string::npos, " [cut short]");
        length(value);
        bytes += value;
    }

    std::string bytes;
};

StoredPlace stored_form(const HostPlace& place) {
    StoredPlace stored{place.role};
    for (const void* address : place.stack.addresses) {
        if (address == nullptr) break;
        const ModuleAddress located = locate(address);
        if (located.offset == 0) continue;
        const std::string_view module = located.module.empty() ? "/proc/self/exe" : located.module;
        std::error_code gone;
        const std::filesystem::path file = std::filesystem::canonical(module, gone);
        stored.frames.push_back({gone ? std::string(module) : file.string(), located.offset});
    }
    return stored;
}

Entry* entry_at(Header& header, std::uint64_t offset) {
    return reinterpret_cast<Entry*>(reinterpret_cast<char*>(&header) + offset);
}

Entry* find_in_chain(Header& header, std::uint64_t offset, std::uint64_t site) {
    while (offset != 0 && offset < file_size - sizeof(Entry)) {
        Entry* entry = entry_at(header, offset);
        if (entry->site == site) return entry;
        offset = entry->next;
    }
    return nullptr;
}

/// Gives 0 where there is no room. Half of the file is kept for findings, so that notes cannot crowd them
/// out.
std::uint64_t reserve(Header& header, EntryType type, std::uint64_t text_size) {
    const std::uint64_t limit = type == EntryType::finding ? file_size : file_size / 2;
    const std::uint64_t size = sizeof(Entry) + (text_size / alignof(Entry) + 1) * alignof(Entry);
    std::uint64_t offset = header.used;
    while (offset < limit && size <= limit - offset) {
        if (header.used.compare_exchange_weak(offset, offset + size)) return offset;
    }
    return 0;
}

/// Adds to the site's count, and calls `describe` if the site is new. False where there is no room.
template <class Describe>
bool count_site(Header& header, EntryType type, std::uint64_t site, std::uint64_t count, Describe describe) {
    Counter& chain = header.chains[site % header.chains.size()];
    std::uint64_t latest = chain;
    Entry* known = find_in_chain(header, latest, site);
    if (known == nullptr) {
        Stored stored = describe();
        Encoder encoder;
        code_fields(encoder, stored);
        const std::uint64_t offset = reserve(header, type, encoder.bytes.size());
        if (offset == 0) return false;
        auto* entry = new (entry_at(header, offset)) Entry{site, 0, count, type, encoder.bytes.size()};
        encoder.bytes.copy(reinterpret_cast<char*>(entry + 1), encoder.bytes.size());
        while (known == nullptr) {
            entry->next = latest;
            if (chain.compare_exchange_strong(latest, offset)) return true;
            known = find_in_chain(header, latest, site);
        }
    }
    known->count += count;
    return true;
}

}  // namespace

void begin() {
    if (Header* header = mapped()) ++header->processes;
}

void record(const Finding& finding, const std::vector<HostPlace>& places, std::string_view variant) {
    Header* header = mapped();
    if (header == nullptr) return;
    const auto describe = [&] {
        Stored stored{finding, std::string(variant)};
        for (const HostPlace& place : places) stored.places.push_back(stored_form(place));
        return stored;
    };
    const EntryType type = finding.is_note ? EntryType::note : EntryType::finding;
    Counter& lost = finding.is_note ? header->lost_notes : header->lost_findings;
    try {
        if (!count_site(*header, type, site_of(finding, places, variant), finding.count, describe)) ++lost;
    } catch (const std::bad_alloc&) {
        ++lost;
    }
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
