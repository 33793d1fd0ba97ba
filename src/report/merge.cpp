#include "report/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "base/text.hpp"
#include "channel/withdrawal.hpp"

namespace clarion::report {

namespace {

std::string identity_of(const Place& place) {
    std::string identity;
    for (const Frame& frame : place.own_frames()) {
        identity += frame.line != 0 ? fmt::format("{}:{}\n", frame.file, frame.line)
                                    : fmt::format("{}+{}\n", frame.module, frame.offset);
    }
    return identity;
}

/// A kernel's line, or else the host's.
auto identity_of(const Site& site, std::string variant) {
    const channel::Finding& finding = site.finding;
    const bool is_on_host = finding.line.number == 0 && !site.places.empty();
    return std::tuple{finding.kind,      finding.title,
                      finding.kernel,    std::move(variant),
                      finding.line.file, finding.line.number,
                      finding.line.text, is_on_host ? identity_of(site.places.front()) : ""};
}

using Identity = decltype(identity_of(Site{}, ""));

}  // namespace

void apply_withdrawals(Report& report) {
    std::map<Identity, std::uint64_t> withdrawn;
    for (const Site& note : report.notes) {
        if (note.variant.starts_with(channel::withdrawal_prefix))
            withdrawn[identity_of(note, note.variant.substr(channel::withdrawal_prefix.size()))] +=
                note.finding.count;
    }
    for (Site& site : report.findings) {
        const auto found = withdrawn.find(identity_of(site, site.variant));
        if (found == withdrawn.end()) continue;
        const std::uint64_t taken = std::min(found->second, site.finding.count);
        found->second -= taken;
        site.finding.count -= taken;
    }
    std::erase_if(report.findings, [](const Site& site) { return site.finding.count == 0; });
}

void merge_same_sites(std::vector<Site>& sites) {
    std::map<Identity, std::size_t> positions;
    std::vector<Site> merged;
    for (Site& site : sites) {
        const auto [known, is_new] = positions.try_emplace(identity_of(site, site.variant), merged.size());
        if (is_new) {
            merged.push_back(std::move(site));
        } else {
            merged[known->second].finding.count += site.finding.count;
        }
    }
    sites = std::move(merged);
}

void merge_same_causes(std::vector<Site>& sites) {
    // Union-find, in which each set's first site is its root.
    std::vector<std::size_t> parents(sites.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto root_of = [&](std::size_t index) {
        while (parents[index] != index) index = parents[index];
        return index;
    };
    std::map<std::tuple<std::string, std::string, std::string, std::string>, std::size_t> first_with;
    for (std::size_t index = 0; index < sites.size(); ++index) {
        const channel::Finding& finding = sites[index].finding;
        // Kernels of different programs may have one name.
        const std::string launch =
            sites[index].places.empty() ? "" : identity_of(sites[index].places.front());
        for (const std::string& cause : base::split(finding.cause, "\n")) {
            const std::size_t other =
                first_with.try_emplace({finding.kind, finding.kernel, launch, cause}, index).first->second;
            const auto [first, second] = std::minmax({root_of(other), root_of(index)});
            parents[second] = first;
        }
    }
    std::map<std::size_t, Site> roots;
    for (std::size_t index = 0; index < sites.size(); ++index) {
        if (const std::size_t root = root_of(index); root == index) {
            roots.emplace(index, std::move(sites[index]));
        } else {
            roots.at(root).related.push_back(std::move(sites[index]));
        }
    }
    sites.clear();
    for (auto& [index, site] : roots) sites.push_back(std::move(site));
}

}  // namespace clarion::report
