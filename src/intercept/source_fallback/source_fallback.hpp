#pragma once

// Many programs load a binary from a cache of their own, and build from source if the driver refuses it.
// Others have only the binary. A rehearsal tells them apart.

#include <functional>

#include "intercept/call.hpp"

namespace clarion::intercept {

/// For a clCreateProgramWithBinary that has not ended. Fails it with CL_INVALID_BINARY, and returns true,
/// only if the program will answer that by building the same kernels from source.
bool refuse_if_source_follows(Call& call);

/// If this variable is 1, no binary is refused.
constexpr const char* keep_binaries = "CLARION_KEEP_BINARIES";

/// The same, if any of the call's binaries is not known.
bool refuse_unknown_binary(Call& call, const std::function<bool(std::string_view)>& is_known);

/// Those that a call of any kind has just given the program, each with its device.
std::vector<std::pair<cl_device_id, std::string_view>> binaries_fetched_by(const Call& call);

/// For any call, before the driver. Some programs learn of the refusal only by using the null program that it
/// gave, which is no fault of theirs.
void excuse_refusal(Call& call);

/// Ends a call that the copy of the program makes, or else the rehearsal.
void answer_in_rehearsal(Call& call);

}  // namespace clarion::intercept
