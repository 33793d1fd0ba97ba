// Records what the program still holds at its exit: a finding for each pile of objects, and one note for the
// rest.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "channel/journal.hpp"
#include "checks/common/wording.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/tool.hpp"

namespace clarion::checks::leaks {

using namespace intercept;
using namespace common;

namespace {

constexpr std::size_t smallest_pile = 20;

/// Objects of one type from one call stack, oldest first.
using Group = std::vector<const Object*>;

/// Tells apart the programs and kernels of a cache, which are all made in one place.
std::size_t content_of(const Object& object) {
    const std::size_t context = std::hash<void*>{}(object.context);
    if (const auto* program = dynamic_cast<const Program*>(&object))
        return code_of(*program)->identity + context;
    if (const auto* kernel = dynamic_cast<const Kernel*>(&object)) {
        return kernel->code->identity + context + std::hash<std::string>{}(kernel->name);
    }
    return 0;
}

/// A pool is made and then used. In a pile, each object was last used before the newest was made. An event
/// cannot be used again, so events make no pool.
bool is_pile(const Group& group) {
    const auto abandoned = std::ranges::count_if(group, [&](const Object* object) {
        return object->type == ObjectType::event || object == group.back() ||
               object->used_at < group.back()->created_at;
    });
    return static_cast<std::size_t>(abandoned) >= smallest_pile;
}

void report_pile(const Group& group) {
    const Object& first = *group.front();
    std::size_t bytes = 0;
    for (const Object* object : group) {
        if (const auto* memory = dynamic_cast<const Memory*>(object))
            bytes += memory->root ? 0 : memory->size;
        if (const auto* allocation = dynamic_cast<const SvmAllocation*>(object)) bytes += allocation->size;
    }
    const auto* kernel = dynamic_cast<const Kernel*>(&first);
    channel::journal::record(
        {.kind = "leak",
         .title = fmt::format("leak of {}s", first.noun),
         .kernel = kernel != nullptr ? kernel->name : "",
         .message = fmt::format("{} from one place were never released{}", count_of(group.size(), first.noun),
                                bytes != 0 ? fmt::format(", {} bytes in all", bytes) : "")},
        {{"created", first.created}});
}

void report_leftovers(const std::map<std::string_view, std::size_t>& counts) {
    std::vector<std::string> phrases;
    phrases.reserve(counts.size());
    for (const auto& [noun, count] : counts) phrases.push_back(count_of(count, noun));
    channel::journal::record({.kind = "leak",
                              .is_note = true,
                              .title = "objects left at exit",
                              .message = "the program did not release " + join(phrases)},
                             {});
}

void report_leaks() {
    const auto held = objects_held();
    std::map<std::uint64_t, const Object*> by_age;
    for (const auto& object : held) by_age.emplace(object->created_at, object.get());
    std::map<std::tuple<ObjectType, std::size_t, std::size_t>, Group> groups;
    for (const auto& [age, object] : by_age) {
        groups[{object->type, object->created.hash(), content_of(*object)}].push_back(object);
    }
    std::map<std::string_view, std::size_t> leftovers;
    for (const auto& [site, group] : groups) {
        if (is_pile(group)) {
            report_pile(group);
        } else if (!group.front()->created.is_from_library) {  // It keeps its caches until exit on purpose.
            leftovers[group.front()->noun] += group.size();
        }
    }
    if (!leftovers.empty()) report_leftovers(leftovers);
}

class LeakCheck final : public Tool {
    void at_exit() override { report_leaks(); }
};

}  // namespace

std::unique_ptr<Tool> make_tool() {
    return std::make_unique<LeakCheck>();
}

}  // namespace clarion::checks::leaks
