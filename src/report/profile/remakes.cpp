#include "report/profile/remakes.hpp"

#include <algorithm>

namespace clarion::report::profile {

std::optional<Remake> RemakeFinder::follow(const channel::profile::SpentOn& spent, Index call) {
    using Step = channel::profile::SpentOn::Step;
    const Key key{spent.kind, spent.object};
    if (spent.step == Step::made) {
        const auto spare = reusable_.find({spent.kind, spent.recipe});
        living_[key] = {spent.recipe, call, spare != reusable_.end(), spent.is_copied_in, spent.page_faults};
        if (spent.kind == ObjectKind::program) {
            reusable_[{spent.kind, spent.recipe}] = 1;
        } else if (spare != reusable_.end() && --spare->second == 0) {
            reusable_.erase(spare);
        }
    }
    std::optional<Remake> remake = use(spent.kind, spent.object, call);
    if (spent.step != Step::released) return remake;

    const auto ended = living_.extract(key);
    if (!ended) return remake;
    const Life& life = ended.mapped();
    if (life.recipe != 0) ++reusable_[{spent.kind, life.recipe}];
    // Memory that was copied into took its faults within that call.
    constexpr std::uint64_t page_size = 4096;
    if (remake && !life.is_copied_in)
        remake->page_faults = static_cast<std::uint32_t>(
            std::min(spent.page_faults - life.page_faults, spent.size / page_size));
    return remake;
}

std::optional<Remake> RemakeFinder::use(ObjectKind kind, std::uint32_t object, Index call) const {
    const auto found = living_.find({kind, object});
    if (found == living_.end() || !found->second.is_remade) return std::nullopt;
    return Remake{kind, call, found->second.made};
}

}  // namespace clarion::report::profile
