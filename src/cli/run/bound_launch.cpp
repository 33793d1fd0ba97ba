#include "cli/run/bound_launch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/run/array_layouts.hpp"
#include "cli/run/resources.hpp"
#include "io/image/image_format.hpp"

namespace clarion::cli {

namespace {

using Space = Parameter::Space;
using Role = ArgumentWord::Role;

Kernel kernel_named(const Program& program, const std::string& name) {
    try {
        return program.kernel(name);
    } catch (const ArgumentError& error) {
        throw UsageError(error.what());
    }
}

std::string quoted_text(const ArgumentWord& word) {
    return fmt::format("'{}'", word.text);
}

/// Without a model, a new image is 8-bit for an image file, and else float.
io::ArrayLayout fresh_image_layout(const ArgumentWord& word, io::Shape shape) {
    if (shape.size() == 2) shape.push_back(4);
    return {io::image_format_of(word.destination) ? dtype_of<cl_uchar> : dtype_of<cl_float>,
            std::move(shape)};
}

}  // namespace

BoundLaunch::BoundLaunch(const Context& context, const Program& program, const LaunchRequest& request,
                         const LaunchSettings& settings)
    : context_(context),
      kernel_(kernel_named(program, request.kernel)),
      request_(request),
      macros_(settings.macros) {
    try {
        words_ = match_parameters(signature(), request.arguments);
        settle_range(settings.local);
        for (std::size_t index = 0; index < words_.size(); ++index) bind(index);
        bind_expectations();
    } catch (const UsageError& error) {
        rethrow_as_usage(error);
    } catch (const ArgumentError& error) {
        rethrow_as_usage(error);
    }
}

void BoundLaunch::rethrow_as_usage(const Error& error) const {
    std::string message = error.what();
    constexpr std::string_view call = "rounded_up_to()";  // The library's cure, in C++.
    if (const std::size_t at = message.find(call); at != std::string::npos)
        message.replace(at, call.size(), "--round-up");
    throw UsageError(fmt::format("{}\n  kernel void {}", message, kernel_.signature()));
}

void BoundLaunch::refuse(std::size_t index, const std::string& got, const std::string& cure) const {
    const Parameter& parameter = signature().parameters[index];
    throw UsageError(fmt::format("{}(): argument {} '{}' is {}, but got {}; {}", kernel_.name(), index,
                                 parameter.name, parameter.declared_type(), got, cure));
}

void BoundLaunch::settle_range(const std::string& local) {
    items_ = to_sizes("--global", request_.global, macros_);
    const KernelResources resources(kernel_, context_.device());
    if (!local.empty()) {
        group_ = to_sizes("--local", local, macros_);
    } else if (resources.requires_group()) {
        group_.assign(resources.required_group.begin(), resources.required_group.end());
        group_.resize(items_.size());
    }
    range_ = Range::of(items_, group_, request_.round_up);
}

void BoundLaunch::bind(std::size_t index) {
    const Parameter& parameter = signature().parameters[index];
    const ArgumentWord& word = *words_[index];
    switch (parameter.space) {
        case Space::value: return bind_value(index);
        case Space::local: return bind_local(index);
        case Space::sampler: {
            const auto sampler = device_sampler(context_, word.text);
            values_.push_back(sampler);
            return arguments_.push_back(*sampler);
        }
        case Space::image:
            if (parameter.type_name.find("image2d_t") == std::string::npos)
                refuse(index, quoted_text(word), "of images, only image2d_t can be given here");
            return bind_array(index);
        case Space::global:
        case Space::constant:
            return word.role == Role::null ? arguments_.push_back(nullptr) : bind_array(index);
        case Space::unknown: break;
    }
    throw Error(fmt::format("the driver does not describe the parameters of {}()", kernel_.name()));
}

void BoundLaunch::bind_value(std::size_t index) {
    const DType type = signature().parameters[index].type;
    const ArgumentWord& word = *words_[index];
    const std::size_t lanes = type.lanes();
    if (lanes == 0) {
        const std::string cure = "give a .npy file of one record";
        if (word.role != Role::input) refuse(index, quoted_text(word), cure);
        const io::Array& record = checked_array(index);
        if (record.bytes.empty() || (type.size != 0 && record.bytes.size() != type.size))
            refuse(index, io::describe(record), cure);
        arguments_.push_back(Argument::value({Scalar::record, record.bytes.size()}, record.bytes.data()));
        return;
    }
    if (word.role != Role::numbers)
        refuse(index, quoted_text(word), lanes == 1 ? "give a number" : "give numbers with commas between");
    arguments_.push_back(kernel_.argument(index, word.numbers));
}

void BoundLaunch::bind_local(std::size_t index) {
    const ArgumentWord& word = *words_[index];
    if (word.role != Role::local || word.shape.empty())
        refuse(index, quoted_text(word), "give local:COUNT, or local:group for an element each work-item");
    Macros names = macros_;
    if (group_.empty() && uses_any(word.shape, {{"group", ""}}))
        refuse(index, quoted_text(word), "add --local to say how large a group is");
    std::size_t group = 1;
    for (const std::int64_t length : group_) group *= length;
    names["group"] = std::to_string(group);
    const Sizes sizes = to_sizes(word.text, word.shape, names);
    const DType element = signature().parameters[index].type;
    arguments_.push_back(
        Argument::local(element.size == 0 ? dtype_of<cl_uchar> : element,
                        io::ArrayLayout{dtype_of<cl_uchar>, {sizes.begin(), sizes.end()}}.byte_count()));
}

const io::Array& BoundLaunch::checked_array(std::size_t index) const {
    const ArgumentWord& word = *words_[index];
    const std::string name = word.source.string();
    std::error_code error;
    if (!std::filesystem::exists(word.source, error) && !error) {
        throw Error(
            fmt::format("there is no file '{0}' for '{1}'; a result is written as out:{0}\n  kernel void {2}",
                        name, signature().parameters[index].name, kernel_.signature()));
    }
    const io::Array& array = word.array();
    if (const std::string cure = cure_for(signature().parameters[index], array); !cure.empty())
        refuse(index, fmt::format("'{}', {}", name, io::describe(array)), cure);
    return array;
}

io::ArrayLayout BoundLaunch::fresh_layout(std::size_t index) const {
    const Parameter& parameter = signature().parameters[index];
    const ArgumentWord& word = *words_[index];
    if (is_identifier(word.shape) && !macros_.contains(word.shape)) {
        const std::size_t other = parameter_index(signature(), word.shape);
        if (!words_[other]->has_file())
            refuse(index, quoted_text(word),
                   fmt::format("'{}' has no file to take a shape from", word.shape));
        const io::Array& model = checked_array(other);
        return parameter.space == Space::image ? io::ArrayLayout(model)
                                               : layout_like(parameter, signature().parameters[other], model);
    }
    if (word.shape.empty() && uses_any(request_.global, request_.varied))
        refuse(index, quoted_text(word), "add :SHAPE, since tuning changes the number of work-items");
    const Sizes sizes =
        word.shape.empty() ? Sizes(items_.rbegin(), items_.rend()) : to_sizes(word.text, word.shape, macros_);
    const io::Shape shape(sizes.begin(), sizes.end());
    return parameter.space == Space::image ? fresh_image_layout(word, shape) : layout_for(parameter, shape);
}

void BoundLaunch::bind_array(std::size_t index) {
    const Parameter& parameter = signature().parameters[index];
    const ArgumentWord& word = *words_[index];
    const bool is_image = parameter.space == Space::image;
    if (word.role == Role::numbers || word.role == Role::local || word.role == Role::null)
        refuse(index, quoted_text(word), "give FILE, out:FILE, inout:FILE or zeros");
    const bool is_written =
        is_image ? word.role != Role::input : parameter.space == Space::global && !parameter.is_const;
    if (word.is_saved() && !is_written) refuse(index, quoted_text(word), "the kernel cannot write to it");

    const io::Array* start = word.has_file() ? &checked_array(index) : nullptr;
    const io::ArrayLayout layout = start != nullptr ? io::ArrayLayout(*start) : fresh_layout(index);
    const bool is_picture = !layout.image.empty() || (start == nullptr && !is_identifier(word.shape) &&
                                                      io::image_format_of(word.destination));
    auto array = is_image ? device_image(context_, is_picture, layout, start)
                          : device_buffer(context_, parameter.type, is_written, layout, start);
    arguments_.push_back(array->argument());
    operands_.push_back(
        {parameter.name, &word, std::move(array), is_written, parameter.type.scalar == Scalar::record});
}

Comparison BoundLaunch::Operand::compared_with(const io::Array& wanted, const Tolerance& tolerance) const {
    const bool by_bytes = holds_structs || wanted.item.scalar == Scalar::record;
    Comparison found = io::compare_arrays(array->download(), wanted, by_bytes ? Tolerance{} : tolerance);
    if (by_bytes) found.summary += "; structs are compared byte by byte, with no tolerance";
    return found;
}

void BoundLaunch::bind_expectations() {
    const std::vector<const Operand*> candidates = results();
    for (const Expectation& expectation : request_.expectations) {
        const std::string file = expectation.path.string();
        if (expectation.parameter.empty() && candidates.size() != 1)
            throw UsageError(
                fmt::format("--expect: say which buffer is meant, as in --expect NAME={}", file));
        const std::string& name = expectation.parameter.empty() ? candidates[0]->name : expectation.parameter;
        const auto operand = std::ranges::find(operands_, name, &Operand::name);
        if (operand == operands_.end() || !operand->is_written)
            throw UsageError(fmt::format("--expect: '{}' is not a buffer that the kernel may write", name));
        if (std::exchange(operand->expectation, &expectation) != nullptr)
            throw UsageError(fmt::format("--expect: '{}' has two references", name));
    }
}

std::vector<const BoundLaunch::Operand*> BoundLaunch::results() const {
    std::vector<const Operand*> named;
    std::vector<const Operand*> written;
    for (const Operand& operand : operands_) {
        if (operand.word->is_saved() || operand.expectation != nullptr) named.push_back(&operand);
        if (operand.is_written) written.push_back(&operand);
    }
    return named.empty() ? written : named;
}

Milliseconds BoundLaunch::run() {
    for (const Operand& operand : operands_) {
        if (operand.is_written || !has_run_) operand.array->restore();
    }
    has_run_ = true;
    try {
        const Milliseconds time = kernel_.launch(*range_, arguments_).elapsed();
        context_.finish();  // That is when OpenCL promises printf's output.
        return time;
    } catch (const ArgumentError& error) {
        rethrow_as_usage(error);
    }
}

void BoundLaunch::check_margins() const {
    for (const Operand& operand : operands_) {
        if (!operand.array->was_overrun()) continue;
        throw Error(fmt::format(
            "{}() wrote past the end of '{}', {}; give it a larger shape, or add --check to find the line",
            kernel_.name(), operand.name, io::describe(operand.array->layout)));
    }
}

Milliseconds median_of(std::vector<Milliseconds> times) {
    std::ranges::sort(times);
    return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

}  // namespace clarion::cli
