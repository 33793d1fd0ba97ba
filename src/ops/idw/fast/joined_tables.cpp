#include "ops/idw/fast/joined_tables.hpp"

namespace clarion::detail::shepard::fast {

template <std::floating_point Real>
JoinedTables<Real>::JoinedTables(std::vector<Tables<Real>> parts, std::size_t pairs_per_launch)
    : parts_(std::move(parts)) {
    std::size_t stages = 0;
    for (const Tables<Real>& part : parts_) {
        stages = std::max(stages, part.stages.size());
        runs_.add(part.runs.size());
        coordinates_.add(part.coordinates.size());
        saved_.add(part.saved_points);
        targets_.add(part.targets);
    }
    for (Tables<Real>& part : parts_) part.stages.resize(stages);
    for (std::size_t stage = 0; stage < stages; ++stage) add_stage(stage, pairs_per_launch);
}

template <std::floating_point Real>
void JoinedTables<Real>::add_stage(std::size_t stage, std::size_t pairs_per_launch) {
    const std::size_t first = blocks_.total();
    std::size_t block = first;
    for (const Tables<Real>& part : parts_) {
        blocks_.add(part.stages[stage].blocks.size());
        for (const std::size_t pairs : part.stages[stage].pairs) {
            if (block == first || launches_.back().pairs >= pairs_per_launch)
                launches_.push_back({block, 0, 0});
            launches_.back().pairs += pairs;
            ++launches_.back().blocks;
            ++block;
        }
    }
}

template <std::floating_point Real>
Block<Real> JoinedTables<Real>::relocated(Block<Real> block, std::size_t part) const {
    for (std::uint32_t& first : block.points.first) first += coordinates_[part];
    block.first_run += runs_[part];
    block.end_run += runs_[part];
    for (std::uint32_t* sums : {&block.inherits_from, &block.resumes_from, &block.saves_to}) {
        if (*sums != nowhere) *sums += saved_[part];
    }
    block.first_mean += targets_[part];
    return block;
}

template <std::floating_point Real>
void JoinedTables<Real>::copy(std::size_t first, std::span<Block<Real>> part) const {
    blocks_.for_each_stretch(first, part, [&](std::size_t array, std::size_t at, std::span<Block<Real>> to) {
        const std::size_t owner = array % parts_.size();
        const std::vector<Block<Real>>& from = parts_[owner].stages[array / parts_.size()].blocks;
        for (Block<Real>& block : to) block = relocated(from[at++], owner);
    });
}

template <std::floating_point Real>
void JoinedTables<Real>::copy(std::size_t first, std::span<SourceRun> part) const {
    runs_.for_each_stretch(first, part, [&](std::size_t owner, std::size_t at, std::span<SourceRun> to) {
        std::copy_n(&parts_[owner].runs[at], to.size(), to.begin());
    });
}

template <std::floating_point Real>
void JoinedTables<Real>::copy(std::size_t first, std::span<TwoParts<Real>> part) const {
    coordinates_.for_each_stretch(first, part,
                                  [&](std::size_t owner, std::size_t at, std::span<TwoParts<Real>> to) {
                                      std::copy_n(&parts_[owner].coordinates[at], to.size(), to.begin());
                                  });
}

template class JoinedTables<float>;
template class JoinedTables<double>;

}  // namespace clarion::detail::shepard::fast
