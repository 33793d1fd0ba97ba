#include "report/event_files.hpp"

#include <set>

#include "base/files.hpp"

namespace clarion::report {

namespace {

template <class Value>
bool take(std::string_view& bytes, Value& value) {
    if (bytes.size() < sizeof value) return false;
    std::memcpy(&value, bytes.data(), sizeof value);
    bytes.remove_prefix(sizeof value);
    return true;
}

/// A program with a wild pointer can write anywhere in the file, so nothing in it is trusted.
bool read_records(std::string_view bytes, const EventReader& read) {
    std::uint64_t used = 0;
    if (!take(bytes, used)) return true;  // Its space was never reserved.
    if (used > bytes.size()) return false;
    bytes = bytes.substr(0, used);
    for (channel::event_log::RecordHead head{}; take(bytes, head);) {
        const std::size_t size = std::size_t{head.fields_size} + head.text_size;
        if (size > bytes.size()) return false;
        read({head.type, bytes.substr(0, head.fields_size), bytes.substr(head.fields_size, head.text_size)});
        bytes.remove_prefix(size);
    }
    return bytes.empty();
}

}  // namespace

bool read_events(const std::filesystem::path& run_folder, const EventReader& read) {
    std::set<std::filesystem::path> files;
    std::error_code gone;  // The journal's reader says so.
    for (const auto& entry : std::filesystem::directory_iterator(run_folder, gone)) {
        if (entry.path().filename().string().starts_with(channel::event_log::file_prefix))
            files.insert(entry);
    }
    bool is_whole = true;
    for (const auto& file : files)
        is_whole &= read_records(base::read_file(file, channel::event_log::file_size), read);
    return is_whole;
}

}  // namespace clarion::report
