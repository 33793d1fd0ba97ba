#include "tools/profile/objects.hpp"

#include <sys/resource.h>

#include <algorithm>

#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"
#include "tools/profile/digest.hpp"

namespace clarion::tools::profile {

using namespace intercept;
using channel::profile::ObjectKind;
using channel::profile::SpentOn;

namespace {

/// A query may start the driver, or make it compile.
constexpr std::int64_t slow_query = 100'000;

/// Below it, the faults are not worth a system call.
constexpr std::size_t large_memory = std::size_t{1} << 20;

std::uint64_t page_faults() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;  // NOLINT(cppcoreguidelines-pro-type-union-access)
}

std::uint64_t with_devices(std::uint64_t recipe, const std::vector<cl_device_id>& devices) {
    for (cl_device_id device : devices) recipe = mix(recipe, to_word(device));
    return recipe;
}

bool compiles(const Call& call) {
    return call.function.api == Api::clBuildProgram || call.function.api == Api::clCompileProgram ||
           call.function.api == Api::clLinkProgram;
}

bool is_release(const Call& call) {
    return call.function.name.starts_with("clRelease");
}

Category category_of(const Call& call, const Object* subject) {
    const Api api = call.function.api;
    if (call.command || api == Api::clFinish || api == Api::clWaitForEvents || api == Api::clFlush ||
        api == Api::clEnqueueCommandBufferKHR)
        return Category::waits;
    if (subject == nullptr) return compiles(call) ? Category::builds : Category::setup;
    if (subject->type == ObjectType::program || subject->type == ObjectType::kernel) return Category::builds;
    const bool copies_in = call.has(Param::host_ptr) && (call.get(Param::flags) & CL_MEM_COPY_HOST_PTR) != 0;
    return copies_in ? Category::transfers : Category::setup;
}

void describe_memory(SpentOn& spent, const Memory& memory) {
    if (memory.root) return;
    spent.kind = ObjectKind::memory;
    spent.object = number_of(memory);
    if ((memory.flags & CL_MEM_USE_HOST_PTR) == 0)
        spent.recipe = mix(mix(memory.size, memory.shape), memory.flags & CL_MEM_ALLOC_HOST_PTR);
    spent.size = memory.size;
    spent.is_copied_in = spent.step == SpentOn::Step::made && (memory.flags & CL_MEM_COPY_HOST_PTR) != 0;
    if (memory.size >= large_memory) spent.page_faults = page_faults();
}

void describe_code(SpentOn& spent, const Call& call, const Code& code) {
    const BuildFacts* facts = code.find_state<BuildFacts>();
    if (facts == nullptr) return;
    spent.kind = ObjectKind::program;
    spent.object = facts->program;
    spent.recipe = facts->recipe;
    spent.step = compiles(call) ? SpentOn::Step::made : SpentOn::Step::other;
}

bool drains_a_queue(const Call& call) {
    if (call.function.api != Api::clWaitForEvents) return call.function.api == Api::clFinish;
    return std::ranges::any_of(call.listed, [](const std::shared_ptr<Object>& event) {
        const std::shared_ptr<Queue>& queue = static_cast<const Event&>(*event).queue;
        return queue && queue->state<QueueUse>().last_event == event->handle;
    });
}

/// Leaves `object` 0 for what no advice is about.
void describe(SpentOn& spent, const Call& call, const Object& subject) {
    spent.step = call.created ? SpentOn::Step::made : SpentOn::Step::released;
    switch (subject.type) {
        case ObjectType::memory: return describe_memory(spent, static_cast<const Memory&>(subject));
        case ObjectType::program:
            return describe_code(spent, call, *code_of(static_cast<const Program&>(subject)));
        case ObjectType::kernel: return describe_code(spent, call, *static_cast<const Kernel&>(subject).code);
        case ObjectType::context:
            spent.kind = ObjectKind::context;
            spent.object = number_of(subject);
            if (call.created) spent.recipe = with_devices(0, devices_of(subject.context));
            return;
        case ObjectType::queue:
            spent.kind = ObjectKind::context;
            spent.step = SpentOn::Step::other;
            if (const auto context = find_object(subject.context)) spent.object = number_of(*context);
            return;
        default: return;
    }
}

}  // namespace

void note_build(const Build& build, Code& code) {
    static std::atomic<std::uint32_t> builds = 0;
    if (code.build_failed) return;
    // The identity of code from source also depends on how often its program was built before.
    const std::hash<std::string_view> hash;
    std::uint64_t recipe = code.has_source ? mix(hash(code.source), hash(build.options)) : code.identity;
    for (const auto& [name, text] : build.headers) recipe = mix(recipe, hash(text));
    const bool is_of_2_0 = build.options.find("-cl-std=CL2") != std::string::npos ||
                           build.options.find("-cl-std=CL3") != std::string::npos;
    code.state<BuildFacts>(BuildFacts{++builds, with_devices(recipe, build.devices), is_of_2_0});
}

Index log_plain_call(Call& call) {
    const Object* subject = call.created ? call.created.get() : call.objects[0].get();
    const Category category = category_of(call, subject);
    const bool shapes_object =
        call.status == CL_SUCCESS && subject != nullptr &&
        (call.created || compiles(call) || (is_release(call) && subject->references == 0));
    if (category != Category::waits && !shapes_object && call.ended - call.began < slow_query) return none;
    SpentOn spent{called(site_of(call.function.name, call.stack(), category), call.began, call.ended)};
    if (drains_a_queue(call)) return log_call(channel::profile::Drained{spent.call});
    if (shapes_object) describe(spent, call, *subject);
    return spent.object != 0 ? log_call(spent) : log_call(spent.call);
}

}  // namespace clarion::tools::profile
