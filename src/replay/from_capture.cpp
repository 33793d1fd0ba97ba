#include "replay/from_capture.hpp"

#include <clarion/program.hpp>

#include "captured/options.hpp"

namespace clarion::replay {

namespace {

/// Another compiler's warnings must not stop a comparison.
std::string options_text(const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) {
        if (!word.starts_with("-Werror")) text += ' ' + word;
    }
    return text;
}

}  // namespace

ProgramSpec program_of(const captured::Program& program,
                       const std::vector<std::vector<captured::SourceText>>& sources) {
    ProgramSpec linked{.source = "", .options = options_text(program.link_options)};
    std::size_t total = 0;
    for (std::size_t index = 0; index < program.units.size(); ++index) {
        const captured::Unit& unit = program.units[index];
        linked.units.push_back({flatten(sources.at(index)), options_text(unit.options), unit.macros});
        total += linked.units.back().source.size();
        if (total > max_source_size)
            throw Error(fmt::format("its units and their headers are over the limit of {} MiB",
                                    max_source_size >> 20U));
    }
    return program.is_linked ? linked : linked.units.front();
}

ProgramSpec without_vendor_options(ProgramSpec program) {
    std::vector<std::string> words = base::fields(program.options, ' ');
    std::erase_if(words, captured::is_vendor_option);
    program.options = options_text(words);
    for (ProgramSpec& unit : program.units) unit = without_vendor_options(std::move(unit));
    return program;
}

LaunchSpec spec_of(const captured::Folder& folder, Recording recording) {
    const captured::Launch& launch = recording.launch;
    LaunchSpec spec{.program = {},
                    .kernel = launch.kernel,
                    .items = {launch.global.begin(), launch.global.end()},
                    .group = {launch.local.begin(), launch.local.end()}};
    std::map<captured::Hash, SharedArray> arrays;
    for (const captured::Storage& storage : launch.storages) {
        const auto contents = [&](const captured::Hash& hash) {
            SharedArray& array = arrays[hash];
            if (!array) array = std::make_shared<base::Array>(folder.contents(hash, storage.size));
            return array;
        };
        if (!storage.after.empty())
            spec.expectations.push_back({.parameter = "",
                                         .values = contents(storage.after),
                                         .name = "the capture",
                                         .storage = StorageIndex{spec.storage.size()}});
        spec.storage.push_back({contents(storage.before)});
    }
    spec.recording = std::make_shared<Recording>(std::move(recording));
    return spec;
}

}  // namespace clarion::replay
