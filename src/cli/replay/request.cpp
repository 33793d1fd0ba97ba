#include "cli/replay/request.hpp"

#include <fmt/core.h>

#include <set>

#include "base/files.hpp"
#include "captured/gather.hpp"
#include "cli/common/kernel_file.hpp"
#include "cli/common/sizes.hpp"
#include "replay/from_capture.hpp"

namespace clarion::cli {

namespace {

std::set<std::string> kernels_among(const std::vector<captured::SourceText>& files) {
    std::set<std::string> names;
    for (const captured::SourceText& file : files) {
        for (std::string& name : likely_kernels_in(file.text)) names.insert(std::move(name));
    }
    return names;
}

bool is_called(const captured::Launch& launch, std::size_t index, const std::string& name) {
    return name == launch.arguments[index].name || name == std::to_string(index);
}

}  // namespace

std::vector<Option> ReplayRequest::options() {
    const Reader read_type = [this](const std::string& text) {
        const std::vector<std::string> parts = base::fields(text, '=');
        const DType type = DType::from_kernel_name(parts.back()).value_or(DType{});
        if (parts.size() != 2 || parts[0].empty() || type.lanes() == 0)
            reject("NAME=TYPE, such as out=float", text);
        element_types_[parts[0]] = parts[1];
    };
    Option folder = folder_option("FOLDER", "What 'clarion capture -o' wrote", text_into(path_));
    folder.required = true;
    return {
        folder,
        repeatable(
            {"--launch", "N", "Take only this launch of the list",
             [this](const std::string& text) { numbers_.push_back(to_integer(text, 1, 1LL << 48U)); }}),
        file_option("--source", "Build this file in place of the captured source, and compare speeds",
                    text_into(source_)),
        {"--unit", "N", "Of a linked program, the unit for --source (default: the one with the kernel)",
         [this](const std::string& text) { unit_ = to_integer(text, 1, 1LL << 48U); }},
        macro_option(macros_),
        {"--global", "N[,N[,N]]", "Other work-items; sizes may use * / and macros", text_into(global_)},
        {"--local", "N[,N[,N]]", "Another size of work-group", text_into(local_)},
        flag("--round-up", "Add work-items to fill the last groups; the kernel must guard its index",
             rounds_up_),
        repeatable(
            {"--as", "NAME=TYPE", "Compare the argument with this name or index as that type", read_type}),
    };
}

void ReplayRequest::open() {
    folder_ = std::make_unique<captured::Folder>(path_);
    if (has_source())
        edit_ = captured::gather_texts({source_, base::read_file(source_, max_source_size)}, {}, {});
    choose();
    check_element_types();
}

void ReplayRequest::choose() {
    const std::vector<captured::Launch>& launches = folder_->manifest().launches;
    for (const std::size_t number : numbers_) {
        if (number > launches.size())
            throw UsageError(fmt::format("--launch: '{}' has no launch {}; it holds {}, which --list shows",
                                         path_, number, launches.size()));
        chosen_.push_back(number - 1);
    }
    if (names_launches()) return;
    const std::set<std::string> edited = kernels_among(edit_);
    for (std::size_t index = 0; index < launches.size(); ++index) {
        if (!has_source() || launches.size() == 1 || edited.contains(launches[index].kernel))
            chosen_.push_back(index);
    }
    if (chosen_.empty() && has_source())
        throw UsageError(
            fmt::format("--source: no kernel of the capture is seen in '{}'; choose with --launch", source_));
}

void ReplayRequest::check_element_types() const {
    std::map<std::string, std::string> unused = element_types_;
    for (const std::size_t index : chosen_) {
        const captured::Launch& launch = folder_->manifest().launches[index];
        for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
            if (std::holds_alternative<captured::Pointer>(launch.arguments[i].given))
                std::erase_if(unused, [&](const auto& entry) { return is_called(launch, i, entry.first); });
        }
    }
    if (!unused.empty())
        throw UsageError(
            fmt::format("--as: no launch has a pointer called '{}'; --list --launch N shows the arguments",
                        unused.begin()->first));
}

bool ReplayRequest::has_changes() const {
    return has_source() || !macros_.empty() || !global_.empty() || !local_.empty();
}

replay::LaunchSpec ReplayRequest::original(std::size_t index) const {
    const captured::Launch& launch = folder_->manifest().launches[index];
    replay::Recording recording{launch};
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
        for (const auto& [name, type] : element_types_) {
            if (is_called(launch, i, name)) recording.element_types[i] = type;
        }
    }
    replay::LaunchSpec spec = replay::spec_of(*folder_, std::move(recording));
    if (!programs_.contains(launch.program))
        programs_[launch.program] =
            replay::program_of(folder_->manifest().programs[launch.program], sources_of(launch));
    spec.program = programs_[launch.program];
    return spec;
}

replay::LaunchSpec ReplayRequest::changed(replay::LaunchSpec original) const {
    const captured::Launch& launch = original.recording->launch;
    if (has_source()) {
        Sources sources = sources_of(launch);
        auto& files = sources[unit_of(launch, sources)];
        files = captured::with_edit(edit_, std::move(files));
        original.program = replay::program_of(folder_->manifest().programs[launch.program], sources);
    }
    for (const auto& [name, value] : macros_) original.program.macros[name] = value;
    original.group.clear();
    original.round_up = rounds_up_;
    return original;
}

void ReplayRequest::set_range(replay::LaunchSpec& spec) const {
    if (!global_.empty()) spec.items = to_sizes("--global", global_, spec.program.macros);
    if (!spec.group.empty()) return;
    const std::vector<std::uint64_t>& recorded = spec.recording->launch.local;
    spec.group = local_.empty() ? replay::Sizes(recorded.begin(), recorded.end())
                                : to_sizes("--local", local_, spec.program.macros);
}

std::string ReplayRequest::source_of(std::size_t index) const {
    const captured::Launch& launch = folder_->manifest().launches[index];
    const Sources sources = sources_of(launch);
    return flatten(sources[unit_of(launch, sources)], captured::LineMarks::no);
}

ReplayRequest::Sources ReplayRequest::sources_of(const captured::Launch& launch) const {
    return folder_->sources(folder_->manifest().programs[launch.program]);
}

std::size_t ReplayRequest::unit_of(const captured::Launch& launch, const Sources& sources) const {
    std::vector<std::size_t> units;
    for (std::size_t unit = 0; unit < sources.size(); ++unit) {
        const bool is_meant =
            unit_ > 0 ? unit + 1 == unit_
                      : sources.size() == 1 || kernels_among(sources[unit]).contains(launch.kernel);
        if (is_meant) units.push_back(unit);
    }
    if (units.size() == 1) return units.front();
    throw UsageError(fmt::format("the program of {}() has {}; choose with --unit, from 1", launch.kernel,
                                 base::count_of(sources.size(), "unit")));
}

}  // namespace clarion::cli
