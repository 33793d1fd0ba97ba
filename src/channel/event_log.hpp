#pragma once

// What happened in a process, in order. The journal merges repeats, and this keeps each. An event is safe
// once append() returns, even if the process is then killed. It may be called from any thread and after
// fork().

#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>

namespace clarion::channel {

/// An event is a plain struct with a `static constexpr std::uint32_t type` of its own, and a text beside it.
template <class Event>
concept Loggable = std::is_trivially_copyable_v<Event> && requires { std::uint32_t{Event::type}; };

struct LoggedEvent {
    std::uint32_t type = 0;
    std::string_view fields;
    std::string_view text;

    /// Nothing if it is of another type.
    template <Loggable Event>
    [[nodiscard]] std::optional<Event> as() const {
        if (type != Event::type || fields.size() != sizeof(Event)) return std::nullopt;
        Event event;
        std::memcpy(&event, fields.data(), sizeof event);
        return event;
    }
};

namespace event_log {

/// A process fills one file after another, named PREFIX, its id and a number. They last for one run, so the
/// layout may change with any release.
constexpr std::string_view file_prefix = "events-";
constexpr std::size_t file_size = std::size_t{1} << 20;
constexpr std::size_t longest_text = file_size / 4;

/// The start of a file: the bytes of the whole records behind it.
using Used = std::atomic<std::uint64_t>;

/// Followed by the fields and the text.
struct RecordHead {
    std::uint32_t type;
    std::uint32_t fields_size;
    std::uint32_t text_size;
};

/// An event for which the disk has no room is counted in the journal.
void append(const LoggedEvent& event);

template <Loggable Event>
void append(const Event& event, std::string_view text = {}) {
    append({Event::type, {reinterpret_cast<const char*>(&event), sizeof event}, text});
}

}  // namespace event_log

}  // namespace clarion::channel
