#include "channel/event_log.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <mutex>
#include <utility>

#include "base/text.hpp"
#include "channel/environment.hpp"
#include "channel/journal.hpp"

namespace clarion::channel::event_log {

namespace {

/// It keeps no descriptor, which the program might close and give to a file of its own.
class Writer {
public:
    explicit Writer(std::string folder) : folder_(std::move(folder)) {}

    /// False where there is no room.
    bool append(const LoggedEvent& event) {
        const std::string_view text = event.text.substr(0, longest_text);
        const RecordHead head{event.type, static_cast<std::uint32_t>(event.fields.size()),
                              static_cast<std::uint32_t>(text.size())};
        const std::size_t size = sizeof head + event.fields.size() + text.size();
        const std::lock_guard lock(mutex_);
        if ((used_ == nullptr || sizeof(Used) + *used_ + size > file_size) && !map_next_file()) return false;
        char* end = reinterpret_cast<char*>(used_ + 1) + *used_;
        for (const std::string_view part :
             {{reinterpret_cast<const char*>(&head), sizeof head}, event.fields, text})
            end += part.copy(end, part.size());
        *used_ += size;
        return true;
    }

    [[nodiscard]] const std::string& folder() const { return folder_; }

private:
    bool map_next_file() {
        if (used_ != nullptr) munmap(std::exchange(used_, nullptr), file_size);
        if (has_failed_ || folder_.empty()) return false;
        // After an exec, or once an id has come round again, a name may be taken.
        int file = -1;
        do {
            const std::string path = fmt::format("{}/{}{}-{:09}", folder_, file_prefix, getpid(), files_++);
            file = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
        } while (file < 0 && errno == EEXIST);
        // Space that was not reserved would raise SIGBUS on a full disk.
        void* memory = file >= 0 && posix_fallocate(file, 0, file_size) == 0
                           ? mmap(nullptr, file_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                           : MAP_FAILED;
        if (file >= 0) close(file);
        has_failed_ = memory == MAP_FAILED;
        if (!has_failed_) used_ = static_cast<Used*>(memory);
        return !has_failed_;
    }

    std::string folder_;
    std::mutex mutex_;
    Used* used_ = nullptr;
    unsigned files_ = 0;
    bool has_failed_ = false;
};

/// Never destroyed, since events come during exit too. A forked child starts files of its own.
Writer& writer() {
    static Writer* current = [] {
        pthread_atfork(nullptr, nullptr, [] { current = new Writer(current->folder()); });
        return new Writer(base::environment(variable::run_folder));
    }();
    return *current;
}

}  // namespace

void append(const LoggedEvent& event) {
    if (!writer().append(event)) journal::count_lost_event();
}

}  // namespace clarion::channel::event_log
