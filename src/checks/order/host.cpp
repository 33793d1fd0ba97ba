// Has the device track what a launch touches, where that could conflict with another command, with a mapping
// or with another of its own arguments.

#include "checks/order/overlaps.hpp"
#include "checks/order/queueing.hpp"
#include "checks/order/tracker.hpp"
#include "instrumented/batch.hpp"
#include "intercept/waiting.hpp"
#include "kernels/footprint.hpp"
#include "kernels/footprint_layout.hpp"

namespace clarion::checks::order {

namespace {

using instrumented::Launch;

/// Where the rewriter lost sight of a pointer, its declaration still tells what it can do.
ArgumentUse use_at(const Launch& launch, const std::vector<rewrite::Site>& noted, std::size_t position) {
    ArgumentUse use = unpack(noted[position].constant);
    if ((use.possible & ~use.written_out) == 0) return use;
    const channel::Parameter& parameter = launch.facts->signature[position];
    const bool is_only_read =
        parameter.role == channel::Parameter::Role::image
            ? parameter.type.find("write") == std::string::npos
            : launch.facts->arguments[position].is_const && !launch.recipe->aliasing().drops_const;
    if (is_only_read || parameter.role == channel::Parameter::Role::constant_pointer)
        use.possible = use.written_out | (use.possible & ~writing_kinds);
    return use;
}

bool holds_bytes(const intercept::Object* object) {
    if (object == nullptr || object->type != intercept::ObjectType::memory)
        return object != nullptr && object->type == intercept::ObjectType::svm;
    return static_cast<const intercept::Memory*>(object)->shape != CL_MEM_OBJECT_PIPE;
}

std::vector<Argument> arguments_of(const Launch& launch) {
    const std::vector<rewrite::Site>& noted = launch.facts->noted.at(noted_uses);
    std::vector<Argument> arguments;
    arguments.reserve(noted.size());
    for (std::size_t position = 0; position < launch.arguments.size(); ++position) {
        const intercept::Object* object = launch.arguments[position].object.get();
        const ArgumentUse use = use_at(launch, noted, position);
        if (use.possible != 0 && holds_bytes(object)) arguments.push_back({position, Layout(*object), use});
    }
    return arguments;
}

bool needs_tracking(const std::vector<Argument>& arguments) {
    return std::ranges::any_of(arguments, [&](const Argument& one) {
        return queueing->may_overlap ||
               std::ranges::any_of(queueing->mappings, std::bind_front(may_write, std::cref(one))) ||
               std::ranges::any_of(arguments, std::bind_front(may_break_restrict, std::cref(one)));
    });
}

/// `command` has an access for each of the tracker's arguments.
void conclude(const Launch& launch, Tracker& tracker, const std::shared_ptr<Issued>& command,
              const std::vector<ReadMapping>& mappings) {
    const std::vector<Argument>& arguments = tracker.read();
    for (const Argument& argument : arguments) {
        for (const ReadMapping& mapping : mappings) check_mapping(launch, argument, mapping);
        for (const Argument& other : arguments) check_restrict(launch, argument, other);
    }
    const auto guard = timeline::lock();
    for (std::size_t index = 0; index < arguments.size(); ++index)
        settle({command, &command->accesses[index]}, arguments[index].footprint);
}

void track(Launch& launch, instrumented::Setup& setup, std::vector<Argument> arguments) {
    // A host that ran far ahead would fill the device with bitmaps.
    if (ZeroedWords::are_too_many() && !intercept::is_in_callback()) {
        instrumented::collect_finished_launches();
        setup.runs_alone |= ZeroedWords::are_too_many() && intercept::may_wait_for_device();
    }
    const auto tracker = std::make_shared<Tracker>(launch, std::move(arguments));
    setup.bind("footprints", tracker->buffer());
    for (Access& access : queueing->command->accesses) access.is_being_measured = true;
    launch.when_ended.emplace_back(
        [tracker, command = queueing->command, mappings = queueing->mappings](const Launch& ended) {
            conclude(ended, *tracker, command, mappings);
        });
}

/// It leaves the arguments for prepare(), which follows.
std::string definitions(const Launch& launch, bool is_only_build) {
    if (queueing != nullptr) queueing->arguments = arguments_of(launch);
    const bool tracks = is_only_build || (queueing != nullptr && needs_tracking(queueing->arguments));
    return tracks ? "#define __CLARION_TRACKS_FOOTPRINTS\n" : "";
}

void prepare(Launch& launch, instrumented::Setup& setup) {
    if (queueing == nullptr) return setup.bind("footprints", cl_mem{});
    launch.is_left_running = queueing->may_overlap && queueing->call->get(intercept::Param::event) != 0;
    std::vector<Argument>& arguments = queueing->arguments;
    Issued& command = *(queueing->command = std::make_shared<Issued>());
    command.kernel = launch.kernel;
    command.accesses.reserve(arguments.size());
    for (const Argument& argument : arguments) {
        Access& access = command.accesses.emplace_back(command, argument.layout);
        access.argument = argument.position;
        access.use = argument.use;
    }
    if (!needs_tracking(arguments)) return setup.bind("footprints", cl_mem{});
    try {
        track(launch, setup, std::move(arguments));
    } catch (const instrumented::Uncheckable& reason) {
        launch.omissions.push_back({"the order of commands", reason.what()});
        setup.bind("footprints", cl_mem{});
    }
}

}  // namespace

instrumented::Plugin make_host_plugin() {
    return {.device_code = std::string(kernels::footprint_layout).append(kernels::footprint),
            .definitions = definitions,
            .prepare = prepare};
}

}  // namespace clarion::checks::order
