#pragma once

// The journal is one file that every checked process maps. Its space is reserved before the run and it is
// changed only by atomic operations, so it needs no descriptor, lock or flush, and no crash leaves it torn.
// It lasts for one run, so the layout may change with any release.

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "channel/finding.hpp"

namespace clarion::channel::journal {

constexpr const char* file_name = "journal";
constexpr std::uint64_t file_size = std::uint64_t{16} << 20;
constexpr std::uint64_t magic = 0x314c4e524a4c43;  // "CLJRNL1"

/// Files beside the journal whose names start so hold the text of a program, by its checksum. In front of it
/// is a Stored, with the call that gave it as its place, the working directory as its message and the command
/// line as its log.
inline std::string source_prefix(std::uint64_t checksum) {
    return "source-" + std::to_string(checksum) + "-";
}
constexpr std::size_t longest_source = std::size_t{1} << 20;

using Counter = std::atomic<std::uint64_t>;
static_assert(Counter::is_always_lock_free, "processes share these");

/// A slot for busy_with().
struct Activity {
    Counter since;  ///< Nanoseconds on the steady clock; 0 while the slot is free.
    std::int64_t process;
    std::array<char, 240> text;
};

/// The start of the file. Entries follow it in the order of their first occurrence.
struct Header {
    std::uint64_t magic;
    Counter used;  ///< Bytes given out, this header's included.
    Counter processes;
    Counter launches_open;
    Counter launches_checked;
    Counter launches_unchecked;
    Counter launches_skipped;
    Counter calls_unchecked;
    Counter lost_findings;  ///< Occurrences for which there was no room.
    Counter lost_notes;
    Counter lost_events;
    std::array<Counter, 4096> chains;  ///< A hash table: the offset of each chain's latest entry, or 0.
    std::array<Activity, 64> activities;
};

enum class EntryType : std::uint64_t {
    finding,
    note,
    unchecked_launch,
    launch_counter,
    tools_counter,
    // Those of pending.hpp, which mean nothing while their count is 0.
    early_finding,
    open_launch,
    running_launch
};

/// Keeps a counter or a pending entry apart from others of its site. Applied again, it gives that site back.
constexpr std::uint64_t site_for(EntryType type, std::uint64_t site) {
    return site ^ static_cast<std::uint64_t>(type);
}

/// One site. It is linked into its chain only once it and the text behind it are whole.
struct Entry {
    std::uint64_t site;
    std::uint64_t next;
    Counter count;
    EntryType type;
    std::uint64_t text_size;
};

/// A frame of machine code has only the first two, and one of Python only the rest.
struct StoredFrame {
    std::string module;
    std::uint64_t offset = 0;  ///< Of the return address.
    std::string function;
    std::string file;
    int line = 0;
};

struct StoredPlace {
    std::string role;
    std::vector<StoredFrame> frames;
};

/// An entry's text. An unchecked launch has only a kernel, and an Omission as its title and message.
struct Stored {
    Finding finding;
    std::string variant;
    std::vector<StoredPlace> places;
};

/// Gives each field to `coder`, which writes or reads it: the one statement of their order.
template <class Coder>
void code_fields(Coder& coder, Stored& stored) {
    Finding& finding = stored.finding;
    coder.number(finding.is_note);
    coder.number(finding.launch);
    for (SourceLine* line : {&finding.line, &finding.other_line}) {
        coder.number(line->number);
        coder.text(line->file);
        coder.text(line->text);
        coder.number(line->source);
        coder.number(line->offset);
        coder.number(line->joined_number);
    }
    for (std::string* text : {&finding.kind, &finding.title, &finding.kernel, &finding.message, &finding.log,
                              &finding.cause, &stored.variant}) {
        coder.text(*text);
    }
    coder.length(stored.places);
    for (StoredPlace& place : stored.places) {
        coder.text(place.role);
        coder.length(place.frames);
        for (StoredFrame& frame : place.frames) {
            coder.text(frame.module);
            coder.number(frame.offset);
            coder.text(frame.function);
            coder.text(frame.file);
            coder.number(frame.line);
        }
    }
}

}  // namespace clarion::channel::journal
