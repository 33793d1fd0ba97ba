#include "replay/bound_launch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "replay/array_layouts.hpp"
#include "replay/resources.hpp"

namespace clarion::replay {

Range range_of(const LaunchSpec& spec, const Kernel& kernel, const Device& device) {
    Sizes group = spec.group;
    if (const KernelResources resources(kernel, device); group.empty() && resources.requires_group()) {
        group.assign(resources.required_group.begin(), resources.required_group.end());
        group.resize(spec.items.size());
    }
    return Range::of(spec.items, group, spec.round_up);
}

BoundLaunch::BoundLaunch(const Context& context, const Program& program, const LaunchSpec& spec)
    : context_(context), kernel_(program.kernel(spec.kernel)) {
    if (spec.recording) {
        recorded_.emplace(context, program, spec, operands_);
        for (const Expectation& expectation : spec.expectations) {
            if (expectation.storage) operands_.at(*expectation.storage).expectation = expectation;
        }
        return;
    }
    range_ = range_of(spec, kernel_, context.device());
    if (spec.arguments.size() != kernel_.parameters().size()) {
        throw ArgumentError(fmt::format("{}() takes {} argument(s), but got {}", spec.kernel,
                                        kernel_.parameters().size(), spec.arguments.size()));
    }
    for (std::size_t index = 0; index < spec.arguments.size(); ++index)
        arguments_.push_back(bind(spec, index));
    for (const Expectation& expectation : spec.expectations) expect(spec, expectation);
}

Argument BoundLaunch::bind(const LaunchSpec& spec, std::size_t index) {
    const ArgumentSpec& given = spec.arguments[index];
    if (const auto* plain = std::get_if<Argument>(&given)) return *plain;

    const Parameter& parameter = kernel_.parameters()[index];
    const auto place = static_cast<std::size_t>(std::get<StorageIndex>(given));
    if (place >= spec.storage.size() || !spec.storage[place].contents)
        throw ArgumentError(
            wrong_argument(kernel_, index, "no array", "give the index of a storage with contents"));
    const Storage& storage = spec.storage[place];
    const auto [operand, is_new] =
        operands_.try_emplace(StorageIndex{place}, context_, storage, parameter, spec.has_margins);
    // Zeros suit every type, and an alias may see the bytes as another.
    if (const std::string cure = cure_for(parameter, *storage.contents);
        is_new && !storage.contents->bytes.empty() && !cure.empty())
        throw ArgumentError(wrong_argument(kernel_, index, storage.contents->describe(), cure));
    return operand->second.argument_for(parameter);
}

void BoundLaunch::expect(const LaunchSpec& spec, const Expectation& expectation) {
    const std::string& name = expectation.parameter;
    const auto parameters = kernel_.parameters();
    const std::size_t index = std::ranges::find(parameters, name, &Parameter::name) - parameters.begin();
    const auto* place =
        index < parameters.size() ? std::get_if<StorageIndex>(&spec.arguments[index]) : nullptr;
    if (place == nullptr || operands_.at(*place).storage.is_read_only)
        throw ArgumentError(fmt::format("expectation: '{}' is not a buffer that the kernel may write", name));
    if (!expectation.values) throw ArgumentError(fmt::format("expectation: '{}' has no values", name));
    if (std::exchange(operands_.at(*place).expectation, expectation))
        throw ArgumentError(fmt::format("expectation: '{}' has two references", name));
}

std::vector<StorageIndex> BoundLaunch::results() const {
    std::vector<StorageIndex> named;
    std::vector<StorageIndex> written;
    for (const auto& [index, operand] : operands_) {
        if (operand.storage.is_result || operand.expectation) named.push_back(index);
        if (!operand.storage.is_read_only) written.push_back(index);
    }
    return named.empty() ? written : named;
}

Milliseconds BoundLaunch::run() {
    for (const auto& [index, operand] : operands_) {
        if (!operand.storage.is_read_only || !has_run_) operand.restore();
    }
    has_run_ = true;
    const Milliseconds time = recorded_ ? recorded_->run() : kernel_.launch(range_, arguments_).elapsed();
    context_.finish();  // That is when OpenCL promises printf's output.
    return time;
}

std::optional<std::string> BoundLaunch::overrun() const {
    for (const auto& [index, operand] : operands_) {
        if (!operand.was_overrun()) continue;
        if (recorded_)
            return fmt::format("{}() wrote past the end of {}; use the checker to find the line",
                               kernel_.name(), operand.name);
        return fmt::format(
            "{}() wrote past the end of '{}', {}; give it a larger shape, or use the checker to find the "
            "line",
            kernel_.name(), operand.name, operand.storage.contents->describe());
    }
    return std::nullopt;
}

Milliseconds median_of(std::vector<Milliseconds> times) {
    std::ranges::sort(times);
    return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

}  // namespace clarion::replay
