#pragma once

#include "report/profile/profile.hpp"

namespace clarion::report::profile {

/// The page's timeline holds so many calls and commands at most, the earliest, and says if there were more.
void write_html(const Profile& profile, std::ostream& out, std::size_t most_slices);

}  // namespace clarion::report::profile
