#pragma once

#include "channel/finding.hpp"
#include "instrumented/launched.hpp"
#include "instrumented/report.hpp"

namespace clarion::check {

/// An offender from a report, with what its numbers stand for.
struct Offence {
    Offence(const report::Offender& found, const Launched& in_launch, const report::Head& head);

    /// "element 7 of 'pixels' (argument 0, 921600 uchar)". There must be an object.
    [[nodiscard]] std::string part_of_object() const;

    /// Null for a number that no site has.
    [[nodiscard]] const Site* site_numbered(std::size_t number) const;

    /// For the numbers that the checks with shadow memory give: "work-item (3, 0, 0)".
    [[nodiscard]] std::string item_numbered(std::uint64_t number) const;
    [[nodiscard]] std::uint64_t group_of(std::uint64_t number) const;

    const report::Offender& offender;
    const Launched& launch;
    std::array<std::uint32_t, 3> group_size;
    report::Fault fault;
    const Site& site;
    const MemoryObject* object = nullptr;  ///< Null for a null pointer.
    const Argument* argument = nullptr;
    std::string opening;  ///< "'tile' (local"
};

/// " with vload4", or nothing for an operator.
std::string means_of(const Site& site);

}  // namespace clarion::check
