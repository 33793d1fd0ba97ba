#pragma once

#include "rewrite/origins.hpp"
#include "rewrite/survey.hpp"

namespace clarion::check {

/// Bytes that are about to be touched through a pointer. Strings are OpenCL C without side effects.
struct PointerAccess {
    Site site;
    Origin origin;
    clang::LangAS space = clang::LangAS::Default;
    std::string address;
    std::string size;
    std::string aligned_address;  ///< Has to be a multiple of `alignment`.
    std::uint64_t alignment = 1;
    bool by_whole_group = false;
    std::string base;  ///< The pointer's address before an index or offset is added.
};

/// An index that is about to be used on an array or vector of known length.
struct IndexAccess {
    Site site;
    MemoryObject array;
    std::string index;
    std::uint64_t length = 0;
};

/// Out-of-bounds, misaligned and read-only accesses. Each guard is an OpenCL C condition that reports a
/// fault and is then false, so that the access is left out. twin/checks.cl is its other half.
class BoundsCheck {
public:
    BoundsCheck(const Survey& survey, Origins& origins, Unit& unit)
        : survey_(survey), origins_(origins), unit_(unit) {}

    [[nodiscard]] std::string guard(const PointerAccess& access);
    [[nodiscard]] std::string guard(const IndexAccess& access);

private:
    const Survey& survey_;
    Origins& origins_;
    Unit& unit_;
};

}  // namespace clarion::check
