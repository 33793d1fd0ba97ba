#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

#include "channel/pending.hpp"
#include "instrumented/context.hpp"
#include "intercept/call.hpp"
#include "rewrite/unit.hpp"

namespace clarion::instrumented {

// The layouts that host and device share are written once, in the C that both languages read.
using ushort = std::uint16_t;
using uint = std::uint32_t;
using ulong = std::uint64_t;

#include "instrumented/device/report_layout.h"
#include "instrumented/device/shadow_layout.h"

using Record = __clarion_record;
using Tally = __clarion_tally;
using ReportHead = __clarion_report_head;

/// The memory that an argument lets a kernel reach.
struct Region {
    explicit Region(const intercept::KernelArgument& argument);

    /// Of the buffer, the local memory or the SVM allocation; 0 for a null buffer or an unknown allocation.
    std::size_t size = 0;
    std::size_t pointer_offset = 0;  ///< From an allocation's start to the pointer.
    bool is_read_only = false;
    bool is_unbounded = false;  ///< It is an SVM pointer into the host's own memory.
    /// The buffer without a parent, or the allocation, that holds it.
    const intercept::Object* storage = nullptr;
    std::size_t storage_offset = 0;
};

/// A launch of an instrumented kernel, from the program's call until its report has been read.
struct Launch {
    Context* context = nullptr;
    const intercept::ToolState* program = nullptr;  ///< For what plug-ins keep with the instrumented one.
    cl_device_id device = nullptr;
    cl_command_queue queue = nullptr;  ///< It may be gone once the launch has been queued.
    bool is_in_order = true;           ///< That queue.
    const rewrite::Recipe* recipe = nullptr;
    const rewrite::KernelFacts* facts = nullptr;
    std::string kernel;
    std::uint64_t number = 0;  ///< As in intercept::Launch.
    intercept::SharedArguments arguments;
    std::size_t dimensions = 0;
    std::array<std::size_t, 3> global{};
    std::array<std::size_t, 3> offset{};
    std::array<std::size_t, 3> local{};  ///< Zeros if the driver chooses.
    channel::CallStack stack;
    std::shared_ptr<const channel::CallStack> enqueued;  ///< As in intercept::Call.
    /// A user event or an extension function may put commands before it.
    bool may_follow_unseen_writes = false;
    channel::journal::Pending mark;  ///< Names it in the report if the process ends before it does.

    // Plug-ins add to these.
    /// A wait that the checker added could hide a fault, by ending the launch before the program looks.
    bool is_left_running = false;
    std::vector<channel::Omission> omissions;
    std::vector<Owned<cl_mem>> buffers;                    ///< Those of hidden arguments.
    std::vector<std::function<void(Launch&)>> when_ended;  ///< They may throw Uncheckable.
    /// Faults that the device could only suspect, and that have been confirmed by then. A record for each.
    std::vector<Record> confirmed;

    /// "'pixels' (argument 2".
    [[nodiscard]] std::string opening_for(std::size_t position) const {
        return fmt::format("'{}' (argument {}", facts->signature[position].name, position);
    }

    void leave_out(std::string_view subject, const std::string& what, const std::string& cause) {
        omissions.push_back({std::string(subject), fmt::format("{} is left out, because {}", what, cause)});
    }
};

class Program;
struct Setup;

/// Whether the launch's range and wait list can be read at all.
bool is_well_formed(const intercept::Call& call);

/// For a call that is. Throws Uncheckable.
Launch describe_launch(const Program& program, intercept::Call& call);

/// Queues the instrumented kernel on the context's own queue, with no report, and leaves the program's own
/// launch alone. Throws Uncheckable.
Owned<cl_event> queue_apart(Program& program, const Launch& launch, const intercept::Launch& given,
                            const Setup& setup);

/// Queues the instrumented kernel in place of the program's own, or else that of the fallback. The launch is
/// counted and its findings are recorded, now or once it is collected. If nothing was queued, the result
/// completes "not checked, because ...".
std::optional<std::string> launch_instead(Program& program, intercept::Call& call);

}  // namespace clarion::instrumented
