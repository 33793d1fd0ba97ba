#pragma once

#include "captured/folder.hpp"
#include "replay/launch_spec.hpp"

namespace clarion::replay {

/// With the headers inlined. `sources` holds the texts of each unit: Folder::sources(), or an edit of them.
ProgramSpec program_of(const captured::Program& program,
                       const std::vector<std::vector<captured::SourceText>>& sources);

/// For a driver other than the one that it was captured on.
ProgramSpec without_vendor_options(ProgramSpec program);

/// All but the program. Each storage is expected to hold what was recorded, if the launch ended. Reads the
/// contents, and starts no driver.
LaunchSpec spec_of(const captured::Folder& folder, Recording recording);

}  // namespace clarion::replay
