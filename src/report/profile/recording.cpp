#include "report/profile/recording.hpp"

#include <algorithm>

namespace clarion::report::profile {

const Command* Recording::command_of(Index call) const {
    const auto found = std::ranges::lower_bound(profile.commands, call, {}, &Command::call);
    return found != profile.commands.end() && found->call == call ? &*found : nullptr;
}

std::uint64_t Recording::bytes_of(Index call) const {
    if (const Command* command = command_of(call)) return command->bytes;
    const auto found = std::ranges::lower_bound(creations, call, {}, &std::pair<Index, std::uint64_t>::first);
    return found != creations.end() && found->first == call ? found->second : 0;
}

}  // namespace clarion::report::profile
