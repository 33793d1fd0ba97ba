#include "instrumented/plugin.hpp"

#include <fmt/format.h>

#include <set>

#include "kernels/core.hpp"
#include "kernels/report_layout.hpp"

namespace clarion::instrumented {

PluginSet::PluginSet(rewrite::Instrumentation chosen, std::vector<Plugin> given)
    : instrumentation(std::move(chosen)), plugins(std::move(given)) {
    std::string clients_code;
    for (const Plugin& plugin : plugins) clients_code += plugin.device_code;
    std::string shared_code = std::string(kernels::report_layout).append(kernels::core);
    if (instrumentation.has(rewrite::Need::provenance))
        shared_code += plugins.emplace_back(provenance_plugin()).device_code;
    if (instrumentation.has(rewrite::Need::shadow))
        shared_code += plugins.emplace_back(shadow_plugin(plugins)).device_code;

    for (const Plugin& plugin : plugins) {
        for (const FaultKind& kind : plugin.faults) {
            device_code += fmt::format("#define {} {}\n", kind.macro, faults.size());
            faults.push_back(kind);
        }
        for (const OmissionKind& kind : plugin.omissions) {
            device_code += fmt::format("#define {} {}\n", kind.macro, 1U << omissions.size());
            omissions.push_back(kind);
        }
    }
    device_code +=
        fmt::format("#define __CLARION_FAULT_KINDS {}\n{}{}", faults.size(), shared_code, clients_code);
}

std::string subjects_of(std::span<const Plugin> plugins, const std::function<bool(const Plugin&)>& counts) {
    std::set<std::string_view> subjects;
    for (const Plugin& plugin : plugins) {
        if (!plugin.subject.empty() && counts(plugin)) subjects.insert(plugin.subject);
    }
    std::string text = fmt::to_string(fmt::join(subjects, ", "));
    if (subjects.size() > 1) text.replace(text.size() - subjects.rbegin()->size() - 2, 1, " and");
    return text;
}

}  // namespace clarion::instrumented
