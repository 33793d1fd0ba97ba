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

using Counter = std::atomic<std::uint64_t>;
static_assert(Counter::is_always_lock_free, "processes share these");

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
};

enum class EntryType : std::uint64_t { finding, note, unchecked_launch };

/// One site. It is linked into its chain only once it and the text behind it are whole.
struct Entry {
    std::uint64_t site;
    std::uint64_t next;
    Counter count;
    EntryType type;
    std::uint64_t text_size;
};

struct StoredFrame {
    std::string module;
    std::uint64_t offset = 0;  ///< Of the return address.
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
    for (SourceLine* line : {&finding.line, &finding.other_line}) {
        coder.number(line->number);
        coder.text(line->file);
        coder.text(line->text);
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
        }
    }
}

}  // namespace clarion::channel::journal
