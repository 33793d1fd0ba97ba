#pragma once

// The very bytes that the host has mapped, of images and of coarse-grained SVM too.

#include "checks/order/footprint.hpp"
#include "intercept/call.hpp"

namespace clarion::checks::order {

/// Bytes in the storage of a launch's argument that the host has mapped for reading.
struct ReadMapping {
    std::size_t argument = 0;
    ByteSet bytes;
    channel::CallStack mapped;
};

/// What an unmap writes back.
struct WriteBack {
    std::shared_ptr<intercept::Object> object;
    ByteSet bytes;
};

/// For a call that succeeded. A map of fine-grained SVM copies nothing, and bars nothing.
void note_svm_allocation(const intercept::Call& call);
bool is_fine_grained(const intercept::Object& object);

void note_map(intercept::Call& call, const intercept::Command& command);

/// Nothing for a mapping that was only for reading.
std::optional<WriteBack> note_unmap(const intercept::Call& call);

std::vector<ReadMapping> read_mappings_of(const intercept::Command& launch);

}  // namespace clarion::checks::order
