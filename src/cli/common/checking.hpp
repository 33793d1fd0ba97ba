#pragma once

// What `clarion check` and `clarion run --check` share.

#include "cli/common/option.hpp"
#include "cli/common/output_file.hpp"
#include "session/check.hpp"

namespace clarion::cli {

/// The flags of the checks, --all and --allow-unchecked.
std::vector<Option> check_options(session::CheckRequest& request);

/// Runs the program, prints the report, and gives the exit status.
int check_and_report(session::CheckRequest request, OutputFile* json = nullptr, OutputFile* sarif = nullptr);

}  // namespace clarion::cli
