#include "cli/run/results.hpp"

#include <fmt/core.h>

#include <list>

#include "base/system/paths.hpp"
#include "cli/common/console.hpp"
#include "cli/common/output_file.hpp"

namespace clarion::cli {

namespace {

void check_spares_others(const LaunchRequest& request, const std::filesystem::path& output,
                         const ArgumentWord* own) {
    check_spares(output, request.file.path(), "the kernel's file");
    for (const auto& expectation : request.spec.expectations)
        check_spares(output, base::path_from(expectation.name), "a reference");
    for (const ArgumentWord& word : request.arguments) {
        if (&word == own) continue;
        check_spares(output, word.source, "an input");
        if (!word.is_printed()) check_spares(output, word.destination, "another result");
    }
}

}  // namespace

void check_destinations(const LaunchRequest& request, const std::optional<std::filesystem::path>& trace) {
    if (trace) check_spares_others(request, *trace, nullptr);
    for (const ArgumentWord& word : request.arguments) {
        if (!word.is_saved() || word.is_printed()) continue;
        check_spares_others(request, word.destination, &word);
        const OutputFile probe(word.destination);
    }
}

void check_formats(const replay::BoundLaunch& launch, const ArrayArguments& arrays) {
    for (const auto& [index, array] : arrays) {
        const base::ArrayLayout& layout = *launch.operands().at(index).storage.contents;
        const std::filesystem::path& destination = array.word->destination;
        check_losses(io::check_writable(layout, array.metadata, destination), array.metadata.image,
                     destination);
    }
}

void check_expectations(const replay::BoundLaunch& launch, const Tolerance& tolerance) {
    bool passed = true;
    bool may_be_rounding = false;
    for (const auto& [index, operand] : launch.operands()) {
        if (!operand.expectation) continue;
        const std::string subject = fmt::format("'{}' against '{}'", operand.name, operand.expectation->name);
        try {
            const Comparison found = operand.compared_with(*operand.expectation->values, tolerance);
            tell(fmt::format("{}: {}", subject, found.summary));
            passed = passed && found.passed();
            may_be_rounding =
                may_be_rounding || (!found.passed() && operand.storage.contents->item.is_floating());
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", subject, error.what()));
        }
    }
    if (passed) return;
    const bool is_exact = tolerance.absolute == 0 && tolerance.relative == 0 && tolerance.ulps == 0;
    throw Error(
        fmt::format("the result is not as expected, and nothing was saved{}",
                    may_be_rounding && is_exact ? "; --rtol, --atol and --ulps allow for rounding" : ""));
}

void save_results(const replay::BoundLaunch& launch, const ArrayArguments& arrays) {
    const auto printed =
        std::ranges::count_if(arrays, [](const auto& one) { return one.second.word->is_printed(); });
    std::list<OutputFile> files;
    for (const auto& [index, operand] : launch.operands()) {
        const auto& [word, metadata] = arrays.at(index);
        if (word->is_printed()) {
            if (printed > 1) print(fmt::format("# {}\n", operand.name));
            print(io::as_text(operand.download()));
        } else if (word->is_saved()) {
            io::write_array({operand.download(), metadata}, files.emplace_back(word->destination).path(),
                            word->destination);
        }
    }
    for (OutputFile& file : files) file.commit();
}

void warn_if_nothing_is_kept(const replay::BoundLaunch& launch, const ArrayArguments& arrays) {
    const auto results = launch.results();
    if (results.empty()) return;
    const replay::Operand& last = launch.operands().at(results.back());
    const ArgumentWord& word = *arrays.at(results.back()).word;
    if (word.role != ArgumentWord::Role::input || last.expectation) return;
    tell(fmt::format("warning: nothing was saved; to keep '{0}', give it out:{1} or inout:{1}", last.name,
                     word.source.string()));
}

}  // namespace clarion::cli
