#include "cli/run/launch_request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/common/sizes.hpp"
#include "io/image/image_format.hpp"
#include "replay/array_layouts.hpp"
#include "replay/bound_launch.hpp"

namespace clarion::cli {

namespace {

using Space = Parameter::Space;
using Role = ArgumentWord::Role;

/// From words such as "linear,wrap,normalized".
Argument to_sampler(const std::string& words) {
    using enum Sampler::Addressing;
    constexpr std::array<std::pair<std::string_view, Sampler::Addressing>, 4> borders{{
        {"replicate", clamp_to_edge},
        {"zero", clamp},
        {"wrap", repeat},
        {"reflect", mirrored_repeat},
    }};
    std::vector<std::string> left = base::fields(words, ',');
    const auto take = [&left](std::string_view word) { return std::erase(left, word) > 0; };
    Sampler sampler{.normalised_coordinates = take("normalized")};
    if (!take("nearest") && take("linear")) sampler.filter = Sampler::Filter::linear;
    const auto border = std::ranges::find_if(borders, [&](const auto& known) { return take(known.first); });
    if (border != borders.end()) sampler.addressing = border->second;
    if (!left.empty() || (sampler.addressing >= repeat && !sampler.normalised_coordinates)) {
        reject(
            "a sampler: nearest or linear, then any of ,normalized ,replicate or ,zero; with normalized also "
            ",wrap or ,reflect",
            words);
    }
    return sampler;
}

/// Reads each word as its parameter takes it.
struct ArgumentReader {
    const LaunchRequest& request;
    replay::LaunchSpec& spec;
    const Kernel& kernel;
    std::vector<const ArgumentWord*> words;
    Range range;
    ArrayArguments arrays{};

    replay::ArgumentSpec read(std::size_t index) {
        const Parameter& parameter = kernel.parameters()[index];
        switch (parameter.space) {
            case Space::value: return value(index);
            case Space::local: return local_memory(index);
            case Space::sampler: return to_sampler(words[index]->text);
            case Space::image:
                if (parameter.type_name.find("image2d_t") == std::string::npos)
                    refuse(index, "of images, only image2d_t can be given here");
                return storage(index);
            case Space::global:
            case Space::constant:
                if (words[index]->role == Role::null) return Argument(nullptr);
                return storage(index);
            case Space::unknown: break;
        }
        throw Error(fmt::format("the driver does not describe the parameters of {}()", kernel.name()));
    }

    [[noreturn]] void refuse(std::size_t index, const std::string& cure) const {
        throw UsageError(
            replay::wrong_argument(kernel, index, fmt::format("'{}'", words[index]->text), cure));
    }

    [[nodiscard]] Argument value(std::size_t index) const {
        const DType type = kernel.parameters()[index].type;
        if (type.lanes() > 0) {
            if (words[index]->role != Role::numbers)
                refuse(index, type.lanes() == 1 ? "give a number" : "give numbers with commas between");
            return kernel.argument(index, words[index]->numbers);
        }
        const std::string cure = "give a .npy file of one record";
        if (words[index]->role != Role::input) refuse(index, cure);
        const auto record = checked_array(index);
        if (record->bytes.empty() || (type.size != 0 && record->bytes.size() != type.size))
            throw UsageError(replay::wrong_argument(kernel, index, record->describe(), cure));
        return Argument::value({Scalar::record, record->bytes.size()}, record->bytes.data());
    }

    [[nodiscard]] Argument local_memory(std::size_t index) const {
        const ArgumentWord& word = *words[index];
        if (word.role != Role::local || word.shape.empty())
            refuse(index, "give local:COUNT, or local:group for an element each work-item");
        if (!range.has_group() && uses_any(word.shape, {{"group", ""}}))
            refuse(index, "add --local to say how large a group is");
        std::size_t group = 1;
        for (const std::size_t length : range.group()) group *= std::max<std::size_t>(length, 1);
        replay::Macros names = spec.program.macros;
        names["group"] = std::to_string(group);
        const replay::Sizes sizes = to_sizes(word.text, word.shape, names);
        const DType element = kernel.parameters()[index].type;
        return Argument::local(
            element.size == 0 ? dtype_of<cl_uchar> : element,
            base::ArrayLayout{dtype_of<cl_uchar>, {sizes.begin(), sizes.end()}}.byte_count());
    }

    [[nodiscard]] std::shared_ptr<const io::StoredArray> checked_array(std::size_t index) const {
        const Parameter& parameter = kernel.parameters()[index];
        const std::string name = words[index]->source.string();
        std::error_code error;
        if (!std::filesystem::exists(words[index]->source, error) && !error) {
            throw Error(fmt::format(
                "there is no file '{0}' for '{1}'; a result is written as out:{0}\n  kernel void {2}", name,
                parameter.name, kernel.signature()));
        }
        auto array = words[index]->array();
        if (const std::string cure = replay::cure_for(parameter, *array); !cure.empty())
            throw UsageError(replay::wrong_argument(kernel, index,
                                                    fmt::format("'{}', {}", name, array->describe()), cure));
        return array;
    }

    /// For out: and zeros, so without bytes.
    [[nodiscard]] io::StoredArray zeros(std::size_t index) const {
        const Parameter& parameter = kernel.parameters()[index];
        const ArgumentWord& word = *words[index];
        if (is_identifier(word.shape) && !spec.program.macros.contains(word.shape)) {
            const std::size_t other = parameter_index(kernel, word.shape);
            if (!words[other]->has_file())
                refuse(index, fmt::format("'{}' has no file to take a shape from", word.shape));
            const auto model = checked_array(other);
            if (parameter.space == Space::image || parameter.type == kernel.parameters()[other].type)
                return {{{model->item, model->shape}}, model->metadata};
            return {{replay::layout_like(parameter, kernel.parameters()[other], *model)}};
        }
        if (word.shape.empty() && uses_any(request.global, request.varied))
            refuse(index, "add :SHAPE, since tuning changes the number of work-items");
        const replay::Sizes sizes = word.shape.empty() ? replay::Sizes(spec.items.rbegin(), spec.items.rend())
                                                       : to_sizes(word.text, word.shape, spec.program.macros);
        base::Shape shape(sizes.begin(), sizes.end());
        if (parameter.space != Space::image) return {{replay::layout_for(parameter, shape)}};
        // Without a model, a new image is 8-bit for an image file, and else float.
        if (shape.size() == 2) shape.push_back(4);
        return {{{io::image_format_of(word.destination) ? dtype_of<cl_uchar> : dtype_of<cl_float>, shape}}};
    }

    replay::StorageIndex storage(std::size_t index) {
        using Kind = replay::Storage::Kind;
        const Parameter& parameter = kernel.parameters()[index];
        const ArgumentWord& word = *words[index];
        const bool is_image = parameter.space == Space::image;
        if (word.role == Role::numbers || word.role == Role::local || word.role == Role::null)
            refuse(index, "give FILE, out:FILE, inout:FILE or zeros");
        const bool is_written =
            is_image ? word.role != Role::input : parameter.space == Space::global && !parameter.is_const;
        if (word.is_saved() && !is_written) refuse(index, "the kernel cannot write to it");

        const auto array =
            word.has_file() ? checked_array(index) : std::make_shared<const io::StoredArray>(zeros(index));
        const bool is_picture =
            !array->metadata.image.empty() ||
            (!word.has_file() && !is_identifier(word.shape) && io::image_format_of(word.destination));
        const Kind image_kind = is_picture ? Kind::normalised_image : Kind::image;
        const replay::StorageIndex place{spec.storage.size()};
        spec.storage.push_back({array, is_image ? image_kind : Kind::buffer, !is_written, word.is_saved()});
        arrays[place] = {&word, array->metadata};
        return place;
    }

    /// The parameter that an --expect without a NAME means.
    [[nodiscard]] std::string only_result(const std::string& file) const {
        const bool saves = std::ranges::any_of(spec.storage, &replay::Storage::is_result);
        std::vector<std::string> names;
        for (const auto& [place, array] : arrays) {
            if (saves ? array.word->is_saved() : !spec.storage[static_cast<std::size_t>(place)].is_read_only)
                names.push_back(
                    kernel.parameters()[std::ranges::find(words, array.word) - words.begin()].name);
        }
        if (names.size() == 1) return names.front();
        throw UsageError(fmt::format("--expect: say which buffer is meant, as in --expect NAME={}", file));
    }
};

}  // namespace

void LaunchRequest::set_range(replay::LaunchSpec& launch) const {
    launch.items = to_sizes("--global", global, launch.program.macros);
    if (launch.group.empty() && !local.empty())
        launch.group = to_sizes("--local", local, launch.program.macros);
}

ArrayArguments LaunchRequest::set_arguments(replay::LaunchSpec& launch, const Kernel& kernel,
                                            const Device& device) const {
    ArgumentReader reader{*this, launch, kernel, match_parameters(kernel, arguments),
                          replay::range_of(launch, kernel, device)};
    for (std::size_t index = 0; index < reader.words.size(); ++index)
        launch.arguments.push_back(reader.read(index));
    for (replay::Expectation& expectation : launch.expectations) {
        if (expectation.parameter.empty()) expectation.parameter = reader.only_result(expectation.name);
    }
    return reader.arrays;
}

}  // namespace clarion::cli
