#pragma once

#include <map>

#include "channel/event_log.hpp"
#include "report/profile/lines/counts.hpp"
#include "report/profile/profile.hpp"

namespace clarion::report::profile {

/// Gathers what --lines has logged.
class LineReader {
public:
    /// It ignores other events.
    void read(const channel::LoggedEvent& event);

    /// Gives the profile's kernels their lines, and appends the advice on those. The profile needs its
    /// kernels and host lines first, and the journal its debug information.
    void add_to(Profile& profile, const Report& journal) const;

    [[nodiscard]] bool saw_launches() const { return !samples_.empty(); }

private:
    struct Sample {
        channel::lines::Sampled facts;
        std::string kernel;
        std::string device;
        std::string left_out;
        std::vector<std::pair<channel::SourceLine, channel::lines::Counted>> sites;
        std::uint64_t launches = 0;
        double scale = 0;  ///< Of those, added up.
    };
    using Samples = std::vector<const Sample*>;

    static KernelCounts add_up(const Samples& samples);
    static std::string omissions_of(const Samples& samples, std::uint64_t launches);

    std::map<channel::lines::SampleId, Sample> samples_;
};

}  // namespace clarion::report::profile
