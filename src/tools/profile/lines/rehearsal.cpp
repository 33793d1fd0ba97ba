#include "tools/profile/lines/rehearsal.hpp"

#include "tools/profile/lines/copies.hpp"
#include "tools/profile/lines/patience.hpp"
#include "tools/profile/lines/sampling.hpp"
#include "tools/profile/lines/sites.hpp"

namespace clarion::tools::profile::lines {

namespace {

using instrumented::Launch;
using instrumented::Uncheckable;
using intercept::driver;

std::uint32_t traits_of(const Launch& launch) {
    std::uint32_t traits = SiteFacts::from(launch.facts->noted.at(plugin_name).at(0).details).traits;
    if ((traits & calls_other_units) == 0) return traits;
    for (const rewrite::Unit& unit : launch.recipe->units) {
        for (const rewrite::Site& site : unit.sites)
            traits |= site.details.empty() ? 0 : SiteFacts::from(site.details).traits;
    }
    return traits;
}

/// Throws unless a rehearsal can neither change what the program sees, nor wait for it.
void require_harmless(const Launch& launch, std::uint32_t traits) {
    if ((traits & follows_stored_pointers) != 0)
        throw Uncheckable(
            "it may follow pointers that are not its arguments, to memory that cannot be copied");
    if ((traits & uses_variables) != 0)
        throw Uncheckable("it uses program-scope variables, which cannot be copied");
    for (std::size_t position = 0; position < launch.arguments.size(); ++position) {
        if (launch.facts->signature[position].role == channel::Parameter::Role::other)
            throw Uncheckable(fmt::format("{}) cannot be copied", launch.opening_for(position)));
        if ((traits & listens) != 0 && launch.arguments[position].svm_pointer != nullptr)
            throw Uncheckable("it may wait for the host through shared virtual memory");
    }
}

}  // namespace

Rehearsal rehearse(instrumented::Program& program, intercept::Call& call, std::uint32_t lanes) {
    Launch launch = describe_launch(program, call);
    const std::uint32_t traits = traits_of(launch);
    require_harmless(launch, traits);
    const intercept::SharedArguments given = launch.arguments;
    const Copies copies(launch);
    await_predecessors(call);

    instrumented::Context& context = *launch.context;
    const auto buffer = context.buffer(sizeof(LogHead) + log_capacity * sizeof(LogRecord));
    const auto run = [&](const Sampling& sampling) {
        static constexpr LogHead empty{.capacity = log_capacity};
        instrumented::require(
            driver.clEnqueueWriteBuffer(context.own_queue(launch.device), buffer.get(), CL_FALSE, 0,
                                        sizeof empty, &empty, 0, nullptr, nullptr),
            "clEnqueueWriteBuffer");
        copies.refill();
        instrumented::Setup setup;
        setup.bind("log", buffer.get());
        setup.bind("lanes", sampling.lanes);
        setup.bind("group_bits", sampling.group_bits);
        setup.bind("warp_bits", sampling.warp_bits);
        setup.bind("turn_bits", sampling.turn_bits);
        setup.bind("runs_all_groups", traits & listens);
        setup.bind("here", cl_uint4{});
        await_own(queue_apart(program, launch, *call.command->launch, setup).get());

        Log log{sampling};
        context.read(launch.device, buffer.get(), 0, sizeof log.head, &log.head);
        if (log.head.capacity != log_capacity) throw Uncheckable("it writes out of bounds");
        if (log.has_overflowed() || log.head.records == 0) return log;
        log.records.resize(log.head.records);
        context.read(launch.device, buffer.get(), sizeof log.head, std::span(log.records).size_bytes(),
                     log.records.data());
        return log;
    };
    Log log = log_a_sample(lanes, run);
    if (log.has_overflowed())
        throw Uncheckable(
            "one warp makes more accesses than a log holds, and not in loops that can be sampled");
    const LogHead head = log.head;
    const std::string& opaque = launch.facts->opaque_access;
    return {tally(std::move(log), *launch.recipe, given), head,
            opaque.empty() ? "" : "the accesses of " + opaque + " are not seen"};
}

}  // namespace clarion::tools::profile::lines
