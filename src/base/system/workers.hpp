#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace clarion::base {

/// Silent copies of this process, one at a time, for work that may crash or hang.
///
/// POSIX forks them. Windows starts the same command line again, which finds out in run() that it is the
/// worker. So there a program may have only one of these, and what it does before must bear repeating.
class Workers {
public:
    struct End {
        bool timed_out = false;
        std::string crash{};  ///< Such as "Segmentation fault". Empty if it exited.
    };

    /// With so many zeroed bytes that all of them share.
    explicit Workers(std::size_t bytes);

    [[nodiscard]] void* memory() const { return memory_.get(); }

    /// Runs `work` in a worker, which leaves no core dump and does not outlive the call. Calls `meanwhile`
    /// every 20 ms.
    End run(std::string_view purpose, const std::function<void()>& work,
            const std::function<void()>& meanwhile) const;

    /// In a worker: times it out after so many seconds, unless it calls this again. 0 is for never.
    static void set_alarm(unsigned seconds);

private:
    std::shared_ptr<void> memory_;
};

}  // namespace clarion::base
