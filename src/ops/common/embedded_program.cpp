#include "ops/common/embedded_program.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <functional>

namespace clarion::detail {

namespace {

template <class Range>
void add_bytes(fmt::memory_buffer& key, const Range& values) {
    key.append(
        std::string_view(reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()));
}

fmt::memory_buffer key_of(std::span<const std::string_view> sources, std::span<const Define> defines) {
    fmt::memory_buffer key;
    key.append(std::string_view("clarion defines "));
    add_bytes(key, sources);
    for (const auto& [name, value] : defines) {
        const DType* type = std::get_if<DType>(&value);
        const std::uint64_t code = type != nullptr ? type->size << 56U | static_cast<unsigned>(type->scalar)
                                                   : std::get<std::int64_t>(value);
        add_bytes(key, std::array<std::uint64_t, 2>{std::bit_cast<std::uintptr_t>(name), code});
    }
    return key;
}

std::string options_of(std::span<const Define> defines) {
    std::vector<std::string> options;
    for (const auto& [name, value] : defines) {
        const DType* type = std::get_if<DType>(&value);
        options.push_back(fmt::format(
            "-D{}={}", name,
            type != nullptr ? type->kernel_name() : std::to_string(std::get<std::int64_t>(value))));
    }
    return fmt::format("{}", fmt::join(options, " "));
}

/// The probe would be a second build, to check what the self-tests check.
std::string without_probe(std::string_view options) {
    return fmt::format("{} -DCLARION_NO_TYPE_PROBE", options);
}

}  // namespace

Program embedded_program(const Context& context, std::span<const std::string_view> sources,
                         std::string_view options, std::string_view prelude) {
    fmt::memory_buffer key;
    fmt::format_to(fmt::appender(key), "clarion options {}{}{}", options, '\0', prelude);
    add_bytes(key, sources);
    return context.program({key.data(), key.size()}, [&] {
        return context.build(fmt::format("{}{}", prelude, fmt::join(sources, "")), without_probe(options));
    });
}

Program embedded_program(const Context& context, std::span<const std::string_view> sources,
                         std::span<const Define> defines) {
    const auto make = [&] { return embedded_program(context, sources, options_of(defines)); };
    const fmt::memory_buffer key = key_of(sources, defines);
    return context.program({key.data(), key.size()}, std::cref(make));
}

std::string Recipe::key() const {
    return fmt::to_string(key_of(sources, defines));
}

std::string Recipe::text() const {
    return fmt::format("{}", fmt::join(sources, ""));
}

std::string Recipe::options() const {
    return without_probe(options_of(defines));
}

}  // namespace clarion::detail
