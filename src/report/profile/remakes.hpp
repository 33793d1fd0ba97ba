#pragma once

#include <map>

#include "report/profile/recording.hpp"

namespace clarion::report::profile {

/// Follows the objects of one process, to find those that are made again. A program is, if one with its
/// recipe was built before; a context or memory, if such a one was released before.
class RemakeFinder {
public:
    /// Nothing unless the call is spent on such an object.
    std::optional<Remake> follow(const channel::profile::SpentOn& spent, Index call);

    /// For the first command that uses it.
    [[nodiscard]] std::optional<Remake> use(ObjectKind kind, std::uint32_t object, Index call) const;

private:
    using Key = std::pair<ObjectKind, std::uint64_t>;

    struct Life {
        std::uint64_t recipe = 0;
        Index made = 0;
        bool is_remade = false;
        bool is_copied_in = false;
        std::uint64_t page_faults = 0;
    };

    std::map<Key, Life> living_;             ///< By their numbers.
    std::map<Key, std::uint64_t> reusable_;  ///< How many, by recipe.
};

}  // namespace clarion::report::profile
