#pragma once

// What the plug-in in the rewriter tells the host of each site, as its `details`.

#include <cstdint>
#include <vector>

#include "channel/line_events.hpp"

namespace clarion::tools::profile::lines {

/// Of the plug-in, and of the site that it notes for each kernel.
constexpr const char* plugin_name = "lines";

/// What a function may do, itself or in those that it calls.
enum Trait : std::uint32_t {
    follows_stored_pointers = 1,
    uses_variables = 2,  ///< Of program scope.
    listens = 4,         ///< It reads what other groups write meanwhile, and so may wait for them.
    calls_other_units = 8,
    cooperates = 16,  ///< With the rest of its group: through local memory, barriers or collective functions.
};

enum class SiteKind : std::uint32_t {
    // Accesses.
    load,
    store,
    update,
    atomic,
    // Blocks: code that a work-item runs from start to end, but for the blocks within it.
    function,
    branch,
    loop,
    rest,  ///< What follows a statement that may jump away.
    // Objects, whose addresses tell which space a generic pointer is in.
    argument,
    local_variable,
};

using channel::lines::Space;

struct SiteFacts {
    SiteKind kind = SiteKind::load;
    /// The bytes of an access or a variable, the instructions of a block, or the position of an argument.
    std::uint32_t amount = 0;
    Space space = Space::global;
    bool is_for_group = false;           ///< It is logged for every warp.
    std::uint32_t traits = 0;            ///< Of a function.
    std::vector<std::uint32_t> parents;  ///< The unit's sites of the blocks that lead to a block.

    [[nodiscard]] bool is_access() const { return kind <= SiteKind::atomic; }
    [[nodiscard]] bool is_object() const { return kind >= SiteKind::argument; }

    [[nodiscard]] std::vector<std::uint32_t> details() const {
        std::vector<std::uint32_t> all{static_cast<std::uint32_t>(kind), amount,
                                       static_cast<std::uint32_t>(space), is_for_group ? 1U : 0U, traits};
        for (const std::uint32_t parent : parents) all.push_back(parent);
        return all;
    }

    static SiteFacts from(const std::vector<std::uint32_t>& details) {
        return {SiteKind{details.at(0)}, details.at(1), static_cast<Space>(details.at(2)),
                details.at(3) != 0,      details.at(4), {details.begin() + 5, details.end()}};
    }
};

}  // namespace clarion::tools::profile::lines
