#pragma once

#include <vips/vips8>

#include <cstdint>
#include <exception>
#include <fstream>
#include <span>
#include <string>
#include <vector>

#include "io/image/codecs.hpp"

namespace clarion::io {

/// The bytes of a file, in any order and as often as needed.
class InputFile {
public:
    explicit InputFile(ImageSource source);

    [[nodiscard]] const std::filesystem::path& path() const { return source_.path; }
    [[nodiscard]] const std::filesystem::path& name() const { return source_.name; }
    [[nodiscard]] std::uint64_t size() const { return std::filesystem::file_size(path()); }

    /// Says how many bytes it filled: fewer only at the end.
    std::size_t read(std::uint64_t offset, std::span<char> bytes);

    [[nodiscard]] std::string text_at(std::uint64_t offset, std::size_t count);

    /// -1 past the end. Quick for neighbouring bytes.
    [[nodiscard]] int byte_at(std::uint64_t offset);

    /// Big-endian. Bytes past the end count as 0.
    [[nodiscard]] std::uint64_t number_at(std::uint64_t offset, std::uint64_t size);

    /// From now on these bytes read as `value`. The file itself stays as it is.
    void cover(std::uint64_t offset, std::uint64_t count, unsigned char value);

    /// For a libvips loader, while this object lives.
    [[nodiscard]] vips::VSource source();

    /// Throws what went wrong beneath a source(), if anything did.
    void rethrow_source_failure() const;

private:
    struct Cursor;
    struct Cover {
        std::uint64_t begin;
        std::uint64_t end;
        unsigned char value;
    };

    ImageSource source_;
    std::ifstream stream_;
    std::vector<Cover> covers_;
    std::string block_;
    std::uint64_t block_offset_ = 0;
    std::exception_ptr source_failure_;
};

}  // namespace clarion::io
