#pragma once

// Buffers and images with CL_MEM_USE_HOST_PTR, whose memory the host must neither free nor change unmapped.

#include "intercept/host_spans.hpp"

namespace clarion::checks::host_memory::host_buffers {

void add(const std::shared_ptr<intercept::Memory>& memory, const intercept::HostSpan& span);

/// Finds what the host has done to the memory that the command uses.
void before_command(intercept::Call& call, const intercept::Command& command);

/// For every command that the layer has decoded, whatever became of it.
void after_command(intercept::Call& call, const intercept::Command& command);
void command_queued(intercept::Call& call, const intercept::Command& command);

/// The program may have learnt that commands have ended.
void after_wait();

void released(const intercept::Object& object);

}  // namespace clarion::checks::host_memory::host_buffers
