#pragma once

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace clarion::intercept {

/// Memory that the program may have freed or protected is read through the kernel, which fails where a load
/// would crash.
enum class Validity { sure, doubtful };

/// Copies parts of the program's memory one behind another.
class Gatherer {
public:
    Gatherer(char* target, Validity validity) : next_(target), validity_(validity) {}

    /// Some sandboxes forbid it.
    static bool can_read_doubtful() {
        static const bool is_allowed = [] {
            std::array<char, 2> bytes{};
            Gatherer gatherer(bytes.data(), Validity::doubtful);
            gatherer.add(&bytes[1], 1);
            return gatherer.finish();
        }();
        return is_allowed;
    }

    void add(char* address, std::size_t length) {
        if (validity_ == Validity::sure) {
            next_ = std::copy_n(address, length, next_);
        } else if (count_ > 0 && end_of(parts_[count_ - 1]) == address) {
            parts_[count_ - 1].iov_len += length;
        } else {
            if (count_ == parts_.size()) finish();
            parts_[count_++] = {address, length};
        }
    }

    /// False if any part could not be read.
    bool finish() {
        if (count_ == 0) return is_whole_;
        iovec target{next_, 0};
        for (const iovec& part : std::span(parts_).first(count_)) target.iov_len += part.iov_len;
        is_whole_ &= process_vm_readv(getpid(), &target, 1, parts_.data(), std::exchange(count_, 0), 0) ==
                     static_cast<ssize_t>(target.iov_len);
        next_ += target.iov_len;
        return is_whole_;
    }

private:
    static char* end_of(const iovec& part) { return static_cast<char*>(part.iov_base) + part.iov_len; }

    char* next_;
    Validity validity_;
    std::array<iovec, 32> parts_{};
    std::size_t count_ = 0;
    bool is_whole_ = true;
};

}  // namespace clarion::intercept
