#include <clarion/detail/signature.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace clarion::detail {

namespace {

struct ScalarNames {
    Scalar scalar;
    std::size_t size;
    std::string_view in_kernel;
    std::string_view on_host;
};

constexpr std::array scalars{
    ScalarNames{Scalar::int8, 1, "char", "signed char"},
    ScalarNames{Scalar::uint8, 1, "uchar", "unsigned char"},
    ScalarNames{Scalar::int16, 2, "short", "short"},
    ScalarNames{Scalar::uint16, 2, "ushort", "unsigned short"},
    ScalarNames{Scalar::int32, 4, "int", "int"},
    ScalarNames{Scalar::uint32, 4, "uint", "unsigned int"},
    ScalarNames{Scalar::int64, 8, "long", "long"},
    ScalarNames{Scalar::uint64, 8, "ulong", "unsigned long"},
    ScalarNames{Scalar::float16, 2, "half", "cl_half"},
    ScalarNames{Scalar::float32, 4, "float", "float"},
    ScalarNames{Scalar::float64, 8, "double", "double"},
    ScalarNames{Scalar::byte, 1, "char", "char"},
};

const ScalarNames* find_names(Scalar scalar) {
    const auto* found = std::ranges::find(scalars, scalar, &ScalarNames::scalar);
    return found != scalars.end() ? found : nullptr;
}

}  // namespace

std::optional<Type> builtin_type(std::string_view name) {
    if (name == "void") return Type{};
    if (name == "bool") return Type{Scalar::uint8, 1};
    if (name.starts_with("atomic_")) name.remove_prefix(std::string_view("atomic_").size());
    // A vector of three takes the room of four.
    constexpr std::array<std::pair<std::string_view, std::size_t>, 6> widths{
        {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}}};
    for (const ScalarNames& names : scalars) {
        if (!name.starts_with(names.in_kernel)) continue;
        for (const auto& [suffix, lanes] : widths) {
            if (name.substr(names.in_kernel.size()) == suffix) return Type{names.scalar, names.size * lanes};
        }
    }
    return std::nullopt;
}

std::size_t lanes_of(Type type) {
    const ScalarNames* names = find_names(type.scalar);
    return names != nullptr ? type.size / names->size : 0;
}

std::string kernel_type_name(Type type) {
    const ScalarNames* names = find_names(type.scalar);
    if (names == nullptr) return {};
    const std::size_t lanes = lanes_of(type);
    return lanes == 1 ? std::string(names->in_kernel) : fmt::format("{}{}", names->in_kernel, lanes);
}

std::string host_type_name(Type type) {
    const ScalarNames* names = find_names(type.scalar);
    if (names == nullptr) return "a struct";
    const std::size_t lanes = lanes_of(type);
    if (lanes == 1) return std::string(names->on_host);
    const bool is_vector = std::has_single_bit(lanes) && lanes <= 16;
    return is_vector ? "cl_" + kernel_type_name(type) : fmt::format("{}[{}]", names->on_host, lanes);
}

std::string declared_type(const Parameter& parameter) {
    const std::string pointer = (parameter.is_const ? "const " : "") + parameter.type_name;
    switch (parameter.space) {
        case Space::global: return "global " + pointer;
        case Space::local: return "local " + pointer;
        case Space::constant: return "constant " + parameter.type_name;
        case Space::unknown: return "?";
        default: return parameter.type_name;
    }
}

std::string to_string(const Signature& signature) {
    std::vector<std::string> declarations;
    declarations.reserve(signature.parameters.size());
    for (const Parameter& parameter : signature.parameters) {
        declarations.push_back(declared_type(parameter) +
                               (parameter.name.empty() ? "" : " " + parameter.name));
    }
    return fmt::format("{}({})", signature.name, fmt::join(declarations, ", "));
}

}  // namespace clarion::detail
