#pragma once

#include "checks/uninit/values/bytes.hpp"
#include "rewrite/tree.hpp"

namespace clarion::checks::uninit {

using rewrite::Tree;

/// Says which bytes of one value are made from which of another. `(float4)(v.zw, 0, 0)` has one from bytes 8
/// to 15 of `v` to bytes 0 to 7.
struct Link {
    Run from;
    Run to;
    bool is_copy = false;  ///< Byte for byte. Otherwise each depends on all.
};
using Links = std::vector<Link>;

inline Link copy_of(std::uint64_t size, std::uint64_t from = 0, std::uint64_t to = 0) {
    return {{from, size}, {to, size}, true};
}

/// A scalar or a struct is one lane.
struct Lanes {
    Lanes(clang::QualType type, const Tree& tree);

    [[nodiscard]] Run operator[](std::uint64_t lane) const { return {lane * size, size}; }
    [[nodiscard]] Run all() const { return {0, count * size}; }

    std::uint64_t count = 1;
    std::uint64_t size = 0;
};

/// A whole value but its padding, and of a union only what all members share.
Links copy_of_data(clang::QualType type, const Tree& tree);

/// From an operand to the result of an operation on each lane. Unlike numbers of lanes link all to all.
Links lane_by_lane(const Lanes& from, const Lanes& to);

/// The links of two steps as one.
Links chain(const Links& first, const Links& second);

Links reversed(Links links);

/// The bytes that some of `made` are made from.
Bytes sources_of(const Bytes& made, const Links& links);

/// All but the padding.
Bytes bytes_held_by(clang::QualType type, const Tree& tree);

}  // namespace clarion::checks::uninit
