#pragma once

#include <clarion/context.hpp>

#include <map>
#include <mutex>

#include "runtime/program/builder.hpp"
#include "runtime/queue.hpp"

namespace clarion::detail {

/// What the queues of one context have in common.
struct CommonState {
    explicit CommonState(const std::shared_ptr<Queue>& first) : builder(first) {}

    Builder builder;

    std::mutex mutex;  // For all below.
    std::map<std::string, Program, std::less<>> programs;
    std::map<std::type_index, std::shared_ptr<void>> workspaces;
};

/// Nothing in here holds a Context, so an isolated or adopted one is freed when its users are.
struct ContextState {
    ContextState(const Device& device, const cl::Context& context, const cl::CommandQueue& commands,
                 bool adopted, const Staging& staging = {})
        : queue(make_handle_owner<Queue>(device, context, commands, adopted, staging)),
          common(std::make_shared<CommonState>(queue)) {}

    ContextState(const ContextState& sibling, const cl::CommandQueue& commands)
        : queue(make_handle_owner<Queue>(sibling.queue->first().shared_from_this(), commands)),
          common(sibling.common) {}

    std::shared_ptr<Queue> queue;
    std::shared_ptr<CommonState> common;

    /// The memory that is lent under one name.
    struct Scratch {
        Memory on_device;
        std::shared_ptr<void> on_host;
        std::size_t host_size = 0;
    };

    std::mutex mutex;  // For all below.
    std::map<std::string, Scratch> scratch;
    std::vector<Memory> recyclable;  // The oldest first.
    std::map<std::type_index, std::shared_ptr<void>> workspaces;
};

}  // namespace clarion::detail
