#include "channel/journal_entries.hpp"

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

StoredPlace stored_place(const HostPlace& place) {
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
    if (place.stack.python == nullptr) return stored;
    for (const PythonCall* call : *place.stack.python)
        stored.frames.push_back(
            {.function = call->function->name, .file = call->function->file, .line = call->line});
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

/// Half of the file is kept for findings, so that notes cannot crowd them out, nor launches the notes.
std::uint64_t limit_for(EntryType type) {
    if (type == EntryType::open_launch) return file_size / 4;
    return type == EntryType::finding ? file_size : file_size / 2;
}

/// Gives 0 where there is no room.
std::uint64_t reserve(Header& header, EntryType type, std::uint64_t text_size) {
    const std::uint64_t limit = limit_for(type);
    const std::uint64_t size = sizeof(Entry) + (text_size / alignof(Entry) + 1) * alignof(Entry);
    std::uint64_t offset = header.used;
    while (offset < limit && size <= limit - offset) {
        if (header.used.compare_exchange_weak(offset, offset + size)) return offset;
    }
    return 0;
}

}  // namespace

/// Without a guarded static, which a fork() in another thread could leave locked. A race only maps it twice.
Header* mapped() {
    static constinit std::atomic<Header*> header = nullptr;
    if (header == nullptr) {
        if (Header* fresh = map_file()) header = fresh;
    }
    return header;
}

SiteHash& SiteHash::add(const CallStack& stack) {
    for (const void* address : stack.addresses) {
        if (address == nullptr) break;
        const ModuleAddress located = locate(address);
        add(located.module).add(located.offset);
    }
    if (stack.python == nullptr) return *this;
    for (const PythonCall* call : *stack.python) add(call->function->file).add(call->line);
    return *this;
}

std::uint64_t site_of(const Finding& finding, const std::vector<HostPlace>& places,
                      std::string_view variant) {
    SiteHash hash;
    hash.add(finding.kind).add(finding.is_note).add(finding.title).add(finding.kernel).add(variant);
    hash.add(finding.line.file).add(finding.line.number).add(finding.line.text);
    if (finding.line.number == 0 && !places.empty()) hash.add(places.front().stack);
    return hash.value();
}

Stored stored_form(const Finding& finding, const std::vector<HostPlace>& places, std::string_view variant) {
    Stored stored{finding, std::string(variant)};
    for (const HostPlace& place : places) stored.places.push_back(stored_place(place));
    return stored;
}

std::string encoded(Stored stored) {
    Encoder encoder;
    code_fields(encoder, stored);
    return std::move(encoder.bytes);
}

std::string encoded_stack(const CallStack& stack) {
    return encoded(stored_form({}, {{"called", stack}}, {}));
}

Entry* count_site(Header& header, EntryType type, std::uint64_t site, std::uint64_t count,
                  const std::function<Stored()>& describe) {
    Counter& chain = header.chains[site % header.chains.size()];
    std::uint64_t latest = chain;
    Entry* known = find_in_chain(header, latest, site);
    if (known == nullptr) {
        const std::string bytes = encoded(describe());
        const std::uint64_t offset = reserve(header, type, bytes.size());
        if (offset == 0) return nullptr;
        auto* entry = new (entry_at(header, offset)) Entry{site, 0, count, type, bytes.size()};
        bytes.copy(reinterpret_cast<char*>(entry + 1), bytes.size());
        while (known == nullptr) {
            entry->next = latest;
            if (chain.compare_exchange_strong(latest, offset)) return entry;
            known = find_in_chain(header, latest, site);
        }
    }
    known->count += count;
    return known;
}

}  // namespace clarion::channel::journal
