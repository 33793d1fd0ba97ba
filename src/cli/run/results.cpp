#include "cli/run/results.hpp"

#include <fmt/core.h>

#include <list>

#include "cli/console.hpp"
#include "cli/output_file.hpp"
#include "io/array/array_file.hpp"

namespace clarion::cli {

namespace {

void check_spares(const LaunchRequest& request, const std::filesystem::path& output,
                  const ArgumentWord* own) {
    const auto spare = [&](const std::filesystem::path& other, std::string_view role) {
        if (other.empty() || !would_replace(output, other)) return;
        throw UsageError(
            fmt::format("'{}' is {} and would be lost; name another file", output.string(), role));
    };
    spare(request.file.path(), "the kernel's file");
    for (const Expectation& expectation : request.expectations) spare(expectation.path, "a reference");
    for (const ArgumentWord& word : request.arguments) {
        if (&word == own) continue;
        spare(word.source, "an input");
        if (!word.is_printed()) spare(word.destination, "another result");
    }
}

}  // namespace

void check_destinations(const LaunchRequest& request, const std::optional<std::filesystem::path>& trace) {
    if (trace) check_spares(request, *trace, nullptr);
    for (const ArgumentWord& word : request.arguments) {
        if (!word.is_saved() || word.is_printed()) continue;
        check_spares(request, word.destination, &word);
        const OutputFile probe(word.destination);
    }
}

void check_formats(const BoundLaunch& launch) {
    for (const auto& operand : launch.operands()) {
        const io::ArrayLayout& layout = operand.array->layout;
        const std::filesystem::path& destination = operand.word->destination;
        check_losses(io::check_writable(layout, destination), layout.image, destination);
    }
}

void check_expectations(const BoundLaunch& launch, const Tolerance& tolerance) {
    bool passed = true;
    bool may_be_rounding = false;
    for (const auto& operand : launch.operands()) {
        if (operand.expectation == nullptr) continue;
        const std::string subject =
            fmt::format("'{}' against '{}'", operand.name, operand.expectation->path.string());
        try {
            const Comparison found = operand.compared_with(operand.expectation->values, tolerance);
            tell(fmt::format("{}: {}", subject, found.summary));
            passed = passed && found.passed();
            may_be_rounding =
                may_be_rounding || (!found.passed() && operand.array->layout.item.scalar >= Scalar::float16);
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

void save_results(const BoundLaunch& launch) {
    const auto printed =
        std::ranges::count_if(launch.operands(), [](const auto& one) { return one.word->is_printed(); });
    std::list<OutputFile> files;
    for (const auto& operand : launch.operands()) {
        const ArgumentWord& word = *operand.word;
        if (word.is_printed()) {
            if (printed > 1) print(fmt::format("# {}\n", operand.name));
            print(io::as_text(operand.array->download()));
        } else if (word.is_saved()) {
            io::write_array(operand.array->download(), files.emplace_back(word.destination).path(),
                            word.destination);
        }
    }
    for (OutputFile& file : files) file.commit();
}

}  // namespace clarion::cli
