#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace clarion::captured {

/// RFC 7693, with no key and a digest of 128 bits.
class Blake2b {
public:
    Blake2b();

    void add(std::string_view bytes);

    /// In hexadecimal. Call it once.
    std::string finish();

private:
    void compress(bool is_last);

    std::array<std::uint64_t, 8> state_;
    std::array<char, 128> block_{};
    std::size_t filled_ = 0;
    std::uint64_t length_ = 0;
};

}  // namespace clarion::captured
