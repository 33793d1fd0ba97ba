#include "checks/common/wording.hpp"

#include <fmt/core.h>

#include "intercept/query.hpp"

namespace clarion::checks::common {

using namespace intercept;

namespace {

constexpr std::array<std::pair<cl_mem_flags, const char*>, 12> memory_flags{{
    {CL_MEM_READ_WRITE, "CL_MEM_READ_WRITE"},
    {CL_MEM_WRITE_ONLY, "CL_MEM_WRITE_ONLY"},
    {CL_MEM_READ_ONLY, "CL_MEM_READ_ONLY"},
    {CL_MEM_USE_HOST_PTR, "CL_MEM_USE_HOST_PTR"},
    {CL_MEM_ALLOC_HOST_PTR, "CL_MEM_ALLOC_HOST_PTR"},
    {CL_MEM_COPY_HOST_PTR, "CL_MEM_COPY_HOST_PTR"},
    {CL_MEM_HOST_WRITE_ONLY, "CL_MEM_HOST_WRITE_ONLY"},
    {CL_MEM_HOST_READ_ONLY, "CL_MEM_HOST_READ_ONLY"},
    {CL_MEM_HOST_NO_ACCESS, "CL_MEM_HOST_NO_ACCESS"},
    {CL_MEM_SVM_FINE_GRAIN_BUFFER, "CL_MEM_SVM_FINE_GRAIN_BUFFER"},
    {CL_MEM_SVM_ATOMICS, "CL_MEM_SVM_ATOMICS"},
    {CL_MEM_KERNEL_READ_AND_WRITE, "CL_MEM_KERNEL_READ_AND_WRITE"},
}};

/// Channel orders and data types, whose numbers lie apart.
std::string channel_constant_name(cl_uint constant) {
#define CLARION_NAMED(name)           \
    std::pair<cl_uint, const char*> { \
        name, #name                   \
    }
    constexpr std::array names{CLARION_NAMED(CL_R),
                               CLARION_NAMED(CL_A),
                               CLARION_NAMED(CL_RG),
                               CLARION_NAMED(CL_RA),
                               CLARION_NAMED(CL_RGB),
                               CLARION_NAMED(CL_RGBA),
                               CLARION_NAMED(CL_BGRA),
                               CLARION_NAMED(CL_ARGB),
                               CLARION_NAMED(CL_ABGR),
                               CLARION_NAMED(CL_INTENSITY),
                               CLARION_NAMED(CL_LUMINANCE),
                               CLARION_NAMED(CL_Rx),
                               CLARION_NAMED(CL_RGx),
                               CLARION_NAMED(CL_RGBx),
                               CLARION_NAMED(CL_DEPTH),
                               CLARION_NAMED(CL_sRGB),
                               CLARION_NAMED(CL_sRGBx),
                               CLARION_NAMED(CL_sRGBA),
                               CLARION_NAMED(CL_sBGRA),
                               CLARION_NAMED(CL_SNORM_INT8),
                               CLARION_NAMED(CL_SNORM_INT16),
                               CLARION_NAMED(CL_UNORM_INT8),
                               CLARION_NAMED(CL_UNORM_INT16),
                               CLARION_NAMED(CL_UNORM_SHORT_565),
                               CLARION_NAMED(CL_UNORM_SHORT_555),
                               CLARION_NAMED(CL_UNORM_INT_101010),
                               CLARION_NAMED(CL_UNORM_INT_101010_2),
                               CLARION_NAMED(CL_SIGNED_INT8),
                               CLARION_NAMED(CL_SIGNED_INT16),
                               CLARION_NAMED(CL_SIGNED_INT32),
                               CLARION_NAMED(CL_UNSIGNED_INT8),
                               CLARION_NAMED(CL_UNSIGNED_INT16),
                               CLARION_NAMED(CL_UNSIGNED_INT32),
                               CLARION_NAMED(CL_HALF_FLOAT),
                               CLARION_NAMED(CL_FLOAT)};
#undef CLARION_NAMED
    for (const auto& [value, name] : names) {
        if (value == constant) return name;
    }
    return fmt::format("{:#x}", constant);
}

bool is_constant(std::string_view name) {
    return name.ends_with("flags") || name.ends_with("_name") || name.ends_with("_type") ||
           name.ends_with("_mode") || name == "properties";
}

/// Names and values alternate up to a zero, which the program may have forgotten.
std::string describe_properties(const std::uintptr_t* list) {
    constexpr std::size_t most_shown = 4;
    std::vector<std::string> pairs;
    for (; pairs.size() < most_shown && *list != 0; list += 2)
        pairs.push_back(fmt::format("{:#x}: {:#x}", list[0], list[1]));
    return fmt::format("{{{}}}", join(pairs));
}

std::string describe_pointer(const Call& call, std::string_view name, Word value) {
    if (name.ends_with("properties") && name != "old_properties" && !call.has(Param::in_device)) {
        return describe_properties(from_word<const std::uintptr_t*>(value));
    }
    if (name == "image_format") return format_name(*from_word<const cl_image_format*>(value));
    if (name.ends_with("origin") || name == "region") {
        return describe_sizes({from_word<const std::size_t*>(value), 3});
    }
    if (name.find("_work_") != std::string_view::npos && call.get(Param::work_dim) <= 3) {
        return describe_sizes({from_word<const std::size_t*>(value), call.get(Param::work_dim)});
    }
    return fmt::format("{:#x}", value);
}

std::string describe_argument(const Call& call, std::size_t index) {
    const Slot& slot = call.function.parameters[index];
    const std::string_view name = name_of(slot.parameter);
    const Word value = call.arguments[index];
    if (slot.form == Slot::Form::signed_number) return std::to_string(from_word<cl_int>(value));
    if (slot.form == Slot::Form::number) {
        return is_constant(name) ? fmt::format("{:#x}", value) : std::to_string(value);
    }
    if (value == 0) return "null";
    if (slot.form == Slot::Form::text) return fmt::format("\"{}\"", from_word<const char*>(value));
    if (slot.form == Slot::Form::handle && call.objects[index]) return describe_object(*call.objects[index]);
    return describe_pointer(call, name, value);
}

}  // namespace

std::string with_article(std::string_view noun) {
    const bool sounds_like_vowel = std::string_view("aeiouS").find(noun.front()) != std::string_view::npos;
    return fmt::format("{} {}", sounds_like_vowel ? "an" : "a", noun);
}

std::string join(const std::vector<std::string>& phrases) {
    std::string text;
    for (const std::string& phrase : phrases) text += (text.empty() ? "" : ", ") + phrase;
    return text;
}

std::string describe_sizes(std::span<const std::size_t> sizes) {
    std::vector<std::string> numbers;
    for (const std::size_t size : sizes) numbers.push_back(std::to_string(size));
    return fmt::format("({})", join(numbers));
}

std::string describe_memory_flags(cl_mem_flags flags) {
    std::string text;
    for (const auto& [flag, name] : memory_flags) {
        if ((flags & flag) != 0) text += fmt::format("{}{}", text.empty() ? "" : " | ", name);
        flags &= ~flag;
    }
    if (flags != 0 || text.empty()) text += fmt::format("{}{:#x}", text.empty() ? "" : " | ", flags);
    return text;
}

std::string format_name(const cl_image_format& format) {
    return fmt::format("{{{}, {}}}", channel_constant_name(format.image_channel_order),
                       channel_constant_name(format.image_channel_data_type));
}

std::string describe_object(const Object& object) {
    std::string phrase = with_article(object.noun);
    if (const auto* memory = dynamic_cast<const Memory*>(&object)) {
        return fmt::format(
            "{} of {}", phrase,
            memory->is_image() ? describe_sizes(memory->pixels) + " pixels" : count_of(memory->size, "byte"));
    }
    if (const auto* allocation = dynamic_cast<const SvmAllocation*>(&object)) {
        return fmt::format("{} of {}", phrase, count_of(allocation->size, "byte"));
    }
    if (const auto* kernel = dynamic_cast<const Kernel*>(&object))
        return fmt::format("kernel '{}'", kernel->name);
    if (object.type == ObjectType::device && object.alive) {
        return describe_device(static_cast<cl_device_id>(object.handle));
    }
    return phrase;
}

std::string describe_device(cl_device_id device) {
    return fmt::format("device '{}'", ask_text(driver.clGetDeviceInfo, device, CL_DEVICE_NAME));
}

std::string describe_arguments(const Call& call) {
    std::vector<std::string> phrases;
    for (std::size_t index = 0; index < call.function.parameters.size(); ++index) {
        const Slot& slot = call.function.parameters[index];
        const bool is_output = slot.form == Slot::Form::event_out || slot.form == Slot::Form::status_out;
        const bool is_unused = name_of(slot.parameter).ends_with("wait_list") && call.arguments[index] == 0;
        if (is_output || is_unused) continue;
        phrases.push_back(fmt::format("{} = {}", name_of(slot.parameter), describe_argument(call, index)));
    }
    return phrases.empty() ? "no arguments" : join(phrases);
}

}  // namespace clarion::checks::common
