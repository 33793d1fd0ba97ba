#pragma once

#include "instrumented/launch.hpp"

namespace clarion::instrumented {

/// The earliest record of one kind at one site, with what its numbers stand for.
struct Fault {
    Fault(const Record& found, std::size_t site_number, Launch& in_launch, const ReportHead& in_report,
          const Tally& tally);

    /// "element 7 of 'pixels' (argument 0, 921600 uchar)".
    [[nodiscard]] std::string part_of_object() const;

    /// Null for a number that no site has.
    [[nodiscard]] const rewrite::Site* site_numbered(std::size_t number) const;

    /// "work-item (3, 0, 0)", for a record with its __CLARION_POSITION.
    [[nodiscard]] std::string item() const;

    // For what __clarion_count_shadow() was given. A work-item's number is its group's, and below that its
    // own.
    [[nodiscard]] std::uint64_t item_number() const { return record.item[2]; }
    [[nodiscard]] std::uint64_t other() const { return record.item[0]; }
    [[nodiscard]] std::string item_numbered(std::uint64_t number) const;
    [[nodiscard]] std::uint64_t group_of(std::uint64_t number) const;

    const Record& record;
    Launch& launch;
    std::span<const uint, 3> group_size;
    const rewrite::Site& site;
    const rewrite::Site* ended_loop;                ///< Null unless a loop was ended for repeating the fault.
    const rewrite::MemoryObject* object = nullptr;  ///< Null for a null pointer, or a fault that has none.
    const intercept::KernelArgument* argument = nullptr;
    std::string opening;  ///< "'tile' (local"

    /// The same report's earliest records of a kind, given by its macro, at each site that has one.
    std::function<std::map<std::size_t, Record>(std::string_view kind)> records_of;
};

/// Null for a number that no site has.
const rewrite::Site* site_in(const rewrite::Recipe& recipe, std::size_t number);

/// " with vload4", or nothing for an operator.
std::string means_of(const rewrite::Site& site);

/// "at line 4 of tile.h".
std::string at_line(const channel::SourceLine& line);

}  // namespace clarion::instrumented
