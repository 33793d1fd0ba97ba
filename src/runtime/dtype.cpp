#include <fmt/format.h>

#include <clarion/dtype.hpp>
#include <clarion/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace clarion {

namespace {

struct ScalarNames {
    Scalar scalar;
    std::size_t size;
    std::string_view in_numpy;
    std::string_view in_kernel;
    std::string_view on_host;
};

constexpr bool long_has_64_bits = sizeof(long) == 8;  // Not on Windows.

constexpr std::array scalars{
    ScalarNames{Scalar::int8, 1, "int8", "char", "signed char"},
    ScalarNames{Scalar::uint8, 1, "uint8", "uchar", "unsigned char"},
    ScalarNames{Scalar::int16, 2, "int16", "short", "short"},
    ScalarNames{Scalar::uint16, 2, "uint16", "ushort", "unsigned short"},
    ScalarNames{Scalar::int32, 4, "int32", "int", "int"},
    ScalarNames{Scalar::uint32, 4, "uint32", "uint", "unsigned int"},
    ScalarNames{Scalar::int64, 8, "int64", "long", long_has_64_bits ? "long" : "long long"},
    ScalarNames{Scalar::uint64, 8, "uint64", "ulong",
                long_has_64_bits ? "unsigned long" : "unsigned long long"},
    ScalarNames{Scalar::float16, 2, "float16", "half", "cl_half"},
    ScalarNames{Scalar::float32, 4, "float32", "float", "float"},
    ScalarNames{Scalar::float64, 8, "float64", "double", "double"},
    ScalarNames{Scalar::byte, 1, "byte", "char", "char"},
};

const ScalarNames* find_names(Scalar scalar) {
    const auto found = std::ranges::find(scalars, scalar, &ScalarNames::scalar);
    return found != scalars.end() ? &*found : nullptr;
}

}  // namespace

std::optional<DType> DType::from_kernel_name(std::string_view name) {
    if (name == "void") return DType{};
    if (name == "bool") return DType{Scalar::uint8, 1};
    if (name.starts_with("atomic_")) name.remove_prefix(std::string_view("atomic_").size());
    // A vector of three takes the room of four.
    constexpr std::array<std::pair<std::string_view, std::size_t>, 6> widths{
        {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}}};
    for (const ScalarNames& names : scalars) {
        if (!name.starts_with(names.in_kernel)) continue;
        for (const auto& [suffix, lanes] : widths) {
            if (name.substr(names.in_kernel.size()) == suffix) return DType{names.scalar, names.size * lanes};
        }
    }
    return std::nullopt;
}

DType DType::of(Scalar scalar) noexcept {
    const ScalarNames* names = find_names(scalar);
    return {scalar, names != nullptr ? names->size : 0};
}

std::size_t DType::lanes() const noexcept {
    const ScalarNames* names = find_names(scalar);
    return names != nullptr ? size / names->size : 0;
}

std::string DType::name() const {
    const ScalarNames* names = find_names(scalar);
    if (names == nullptr) return "a struct";
    return lanes() == 1 ? std::string(names->in_numpy) : fmt::format("{}[{}]", names->in_numpy, lanes());
}

std::string DType::kernel_name() const {
    const ScalarNames* names = find_names(scalar);
    if (names == nullptr) return {};
    return lanes() == 1 ? std::string(names->in_kernel) : fmt::format("{}{}", names->in_kernel, lanes());
}

std::string DType::host_name() const {
    const ScalarNames* names = find_names(scalar);
    if (names == nullptr) return "a struct";
    if (lanes() == 1) return std::string(names->on_host);
    const bool is_vector = std::has_single_bit(lanes()) && lanes() <= 16;
    return is_vector ? "cl_" + kernel_name() : fmt::format("{}[{}]", names->on_host, lanes());
}

void detail::refuse_dtype(DType dtype, std::span<const DType> wanted) {
    std::vector<std::string> names;
    for (const DType each : wanted) names.push_back(each.name());
    throw ArgumentError(
        fmt::format("expected elements of {}, but got {}", fmt::join(names, " or "), dtype.name()));
}

}  // namespace clarion
