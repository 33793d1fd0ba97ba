#include "replay/recorded_launch.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "captured/element_type.hpp"
#include "captured/names.hpp"
#include "replay/array_layouts.hpp"
#include "replay/resources.hpp"
#include "replay/status.hpp"

namespace clarion::replay {

namespace {

using Space = Parameter::Space;

bool takes_pointer(const Parameter& parameter) {
    return parameter.space == Space::global || parameter.space == Space::constant;
}

/// A capture that did not know the parameter could not tell a null buffer from these.
bool may_be_null(const captured::Argument& argument) {
    using Given = decltype(argument.given);
    return argument.given == Given() || argument.given == Given(captured::LocalMemory{sizeof(cl_mem)}) ||
           argument.given == Given(captured::Value{std::string(sizeof(cl_mem), '\0')});
}

/// A driver would take a value's bytes for a handle, and crash.
bool fits(const captured::Argument& argument, const Parameter& parameter) {
    const auto* value = std::get_if<captured::Value>(&argument.given);
    switch (parameter.space) {
        case Space::value:
            return value != nullptr &&
                   (parameter.type.size == 0 || parameter.type.size == value->bytes.size());
        case Space::global:
        case Space::constant:
            return may_be_null(argument) || std::holds_alternative<captured::Pointer>(argument.given);
        case Space::local: return std::holds_alternative<captured::LocalMemory>(argument.given);
        case Space::image: return std::holds_alternative<captured::Image>(argument.given);
        case Space::sampler: return std::holds_alternative<captured::Sampler>(argument.given);
        default: return true;
    }
}

void check_arguments(const captured::Launch& launch, const Kernel& kernel) {
    if (launch.arguments.size() != kernel.parameters().size())
        throw ArgumentError(fmt::format("the capture has {} for {}",
                                        base::count_of(launch.arguments.size(), "argument"),
                                        kernel.signature()));
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const captured::Argument& argument = launch.arguments[index];
        if (fits(argument, kernel.parameters()[index])) continue;
        const auto* value = std::get_if<captured::Value>(&argument.given);
        const std::string got = value != nullptr
                                    ? "a value of " + base::count_of(value->bytes.size(), "byte")
                                    : fmt::format("an argument of the kind '{}'",
                                                  name_in(captured::argument_kinds, argument.given.index()));
        throw ArgumentError(wrong_argument(kernel, index, got, "keep the parameters that were captured"));
    }
}

/// A typedef's name tells nothing: `point3` may be a `float4`, whose fourth lane counts.
bool names_vector_of_three(const std::string& type) {
    return std::ranges::any_of(base::split(type, " *"), [](const std::string& word) {
        return word.ends_with('3') && DType::from_kernel_name(word).has_value();
    });
}

Window window_of(const Recording& recording, std::size_t index, const captured::Pointer& extent,
                 const Parameter& parameter) {
    const captured::Argument& argument = recording.launch.arguments[index];
    const std::string& name = parameter.name.empty() ? argument.name : parameter.name;
    Window window{fmt::format("argument {}{}", index, name.empty() ? "" : " '" + name + "'"), extent.offset,
                  extent.size, parameter.type, names_vector_of_three(parameter.type_name)};
    if (const auto* image = std::get_if<captured::Image>(&argument.given)) {
        window.element = pixel_of(*image);
        window.image = *image;
    } else if (const auto asked = recording.element_types.find(index);
               asked != recording.element_types.end()) {
        window.element = DType::from_kernel_name(asked->second).value_or(DType{});
        window.has_padding = names_vector_of_three(asked->second);
    } else if (parameter.type.scalar == Scalar::unknown) {
        window.element = element_type_of(argument);  // A linked program tells less than the capture knew.
        window.has_padding = names_vector_of_three(argument.type);
    }
    window.has_padding = window.has_padding && window.element.lanes() == 4;
    return window;
}

/// Those through which the kernel may write come first.
std::vector<Window> windows_onto(std::size_t storage, const Recording& recording, const Kernel& kernel) {
    std::vector<Window> windows;
    std::ptrdiff_t writable = 0;
    for (std::size_t index = 0; index < kernel.parameters().size(); ++index) {
        const auto extent = extent_of(recording.launch.arguments[index]);
        if (!extent || extent->storage != storage) continue;
        const Parameter& parameter = kernel.parameters()[index];
        windows.insert(parameter.is_const ? windows.end() : windows.begin() + writable++,
                       window_of(recording, index, *extent, parameter));
    }
    return windows;
}

/// Whether every argument on it is of this sort, and there is one.
template <class Test>
bool is_only_passed_as(std::size_t storage, const captured::Launch& launch, const Kernel& kernel, Test test) {
    bool is_passed = false;
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const auto extent = extent_of(launch.arguments[index]);
        if (!extent || extent->storage != storage) continue;
        if (!test(kernel.parameters()[index])) return false;
        is_passed = true;
    }
    return is_passed;
}

template <class Lengths>
double product_of(const Lengths& lengths) {
    return std::accumulate(lengths.begin(), lengths.end(), 1.0, std::multiplies());
}

}  // namespace

RecordedLaunch::RecordedLaunch(const Context& context, const Program& program, const LaunchSpec& spec,
                               std::map<StorageIndex, Operand>& operands)
    : context_(context), declared_(program.kernel(spec.kernel)) {
    const captured::Launch& launch = spec.recording->launch;
    check_arguments(launch, declared_);
    set_range(spec);
    cl_int status = CL_SUCCESS;
    cl_kernel made = clCreateKernel(program.handle(), spec.kernel.c_str(), &status);
    require_success(status, "clCreateKernel", spec.kernel + "()");
    kernel_.reset(made, clReleaseKernel);

    svm_ = std::make_shared<RecordedSvm>(context, launch);
    for (std::size_t index = 0; index < launch.storages.size(); ++index) {
        const captured::Storage& recorded = launch.storages[index];
        // A margin would count against the limit of constant memory.
        const bool has_margin =
            spec.has_margins && is_only_passed_as(index, launch, declared_, [](const Parameter& one) {
                return one.space != Space::constant;
            });
        memories_.push_back(recorded.kind == captured::Storage::Kind::svm
                                ? svm_->memory(index)
                                : make_memory_object(context, launch, index, has_margin));
        Storage storage = spec.storage.at(index);
        storage.is_read_only = recorded.before == recorded.after &&
                               is_only_passed_as(index, launch, declared_, std::mem_fn(&Parameter::is_const));
        operands.try_emplace(StorageIndex{index}, storage, memories_.back(),
                             windows_onto(index, *spec.recording, declared_));
    }
    for (cl_uint index = 0; index < launch.arguments.size(); ++index) set_argument(launch, index);
    svm_->declare_to(made);
}

void RecordedLaunch::set_range(const LaunchSpec& spec) {
    const captured::Launch& launch = spec.recording->launch;
    const std::size_t axes = launch.global.size();
    Sizes group = spec.group;
    if (spec.items.size() != axes || (!group.empty() && group.size() != axes) ||
        std::ranges::count(group, 0) > 0)
        throw ArgumentError(fmt::format("the launch has {}, so give a size from 1 for each",
                                        base::count_of(axes, "dimension")));
    if (const KernelResources resources(declared_, context_.device());
        group.empty() && resources.requires_group())
        group.assign(resources.required_group.begin(), resources.required_group.begin() + axes);
    group_.assign(group.begin(), group.end());
    range_ = Range::of(spec.items, spec.round_up ? group : Sizes(), true,
                       Sizes(launch.offset.begin(), launch.offset.end()));
}

void RecordedLaunch::set_argument(const captured::Launch& launch, cl_uint index) {
    const captured::Argument& argument = launch.arguments[index];
    cl_kernel kernel = kernel_.get();
    const auto set = [&]() -> cl_int {
        if (const auto extent = extent_of(argument))
            return memories_[extent->storage]->set_as_argument(kernel, index, argument);
        if (const auto* sampler = std::get_if<captured::Sampler>(&argument.given)) {
            cl_sampler handle = context_.sampler_handle(
                {static_cast<Sampler::Filter>(sampler->filter),
                 static_cast<Sampler::Addressing>(sampler->addressing), sampler->normalised_coordinates});
            return clSetKernelArg(kernel, index, sizeof(cl_sampler), &handle);
        }
        if (takes_pointer(declared_.parameters()[index]) ||
            std::holds_alternative<captured::Null>(argument.given))
            return clSetKernelArg(kernel, index, sizeof(cl_mem), nullptr);
        if (const auto* memory = std::get_if<captured::LocalMemory>(&argument.given)) {
            // Most kernels take so much for each work-item, and would overrun it in a larger group.
            const double growth =
                launch.local.empty() ? 1 : std::max(product_of(group_) / product_of(launch.local), 1.0);
            const double size = std::ceil(static_cast<double>(memory->size) * growth);
            if (size > static_cast<double>(context_.device().local_memory)) return CL_OUT_OF_RESOURCES;
            return clSetKernelArg(kernel, index, static_cast<std::size_t>(size), nullptr);
        }
        std::string bytes = std::get<captured::Value>(argument.given).bytes;
        svm_->relocate(std::as_writable_bytes(std::span(bytes)));
        return clSetKernelArg(kernel, index, bytes.size(), bytes.data());
    };
    require_success(set(), "clSetKernelArg", fmt::format("argument {} of {}", index, declared_.signature()));
}

Milliseconds RecordedLaunch::run() const {
    if (range_.empty()) return {};
    const std::string subject =
        fmt::format("{}() over {}{}", declared_.name(),
                    fmt::join(std::span(range_.items()).first(range_.dimensions()), "x"),
                    group_.empty() ? "" : fmt::format(" in groups of {}", fmt::join(group_, "x")));
    cl_event event = nullptr;
    const cl_int status =
        clEnqueueNDRangeKernel(context_.queue_handle(), kernel_.get(), range_.dimensions(),
                               range_.has_offset() ? range_.offset().data() : nullptr, range_.items().data(),
                               group_.empty() ? nullptr : group_.data(), 0, nullptr, &event);
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE)
        throw ArgumentError(
            fmt::format("{}: the groups must divide the range, be those that the kernel requires if "
                        "it does, and hold at most {} work-items on {}",
                        subject, declared_.max_group_size(), context_.device().label()),
            status);
    require_success(status, "clEnqueueNDRangeKernel", subject);
    const std::shared_ptr<_cl_event> owner(event, clReleaseEvent);
    require_success(clWaitForEvents(1, &event), "clWaitForEvents", subject);
    const auto time_of = [&](cl_profiling_info moment) {
        cl_ulong time = 0;
        require_success(clGetEventProfilingInfo(event, moment, sizeof time, &time, nullptr),
                        "clGetEventProfilingInfo", subject);
        return std::chrono::nanoseconds(time);
    };
    return time_of(CL_PROFILING_COMMAND_END) - time_of(CL_PROFILING_COMMAND_START);
}

}  // namespace clarion::replay
