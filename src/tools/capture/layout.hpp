#pragma once

// Which memory a launch can reach. Arguments that overlap share a storage, which holds no more than they
// cover: two small sub-buffers of a huge buffer make a small capture.

#include <span>

#include "captured/manifest.hpp"
#include "intercept/command.hpp"

namespace clarion::tools::capture {

/// A part of a storage, and where to read it.
struct Piece {
    const intercept::Object* object = nullptr;  ///< It lasts only for the program's call.
    std::size_t origin = 0;                     ///< In the object.
    std::size_t size = 0;
};

struct Layout {
    captured::Launch launch;                     ///< Its storages have no contents yet.
    std::vector<std::vector<Piece>> pieces;      ///< For each storage, one behind another.
    std::vector<intercept::Extent> allocations;  ///< The addresses of all the context's SVM, in order.

    [[nodiscard]] std::uint64_t bytes() const;

    /// Throws an Error if these contents of a storage hold a pointer that a replay could not give its
    /// meaning.
    void check_pointers(const captured::Storage& storage, std::span<const std::byte> contents) const;
};

/// For a well-formed launch. Throws an Error that completes "not captured, because ...".
Layout lay_out(const intercept::Command& command);

}  // namespace clarion::tools::capture
