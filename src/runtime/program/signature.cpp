#include "runtime/program/signature.hpp"

#include <fmt/format.h>

namespace clarion {

std::string Parameter::declared_type() const {
    const std::string pointer = (is_const ? "const " : "") + type_name;
    switch (space) {
        case Space::global: return "global " + pointer;
        case Space::local: return "local " + pointer;
        case Space::constant: return "constant " + type_name;
        case Space::unknown: return "?";
        default: return type_name;
    }
}

std::string detail::to_string(const Signature& signature) {
    std::vector<std::string> declarations;
    declarations.reserve(signature.parameters.size());
    for (const Parameter& parameter : signature.parameters) {
        declarations.push_back(parameter.declared_type() +
                               (parameter.name.empty() ? "" : " " + parameter.name));
    }
    return fmt::format("{}({})", signature.name, fmt::join(declarations, ", "));
}

}  // namespace clarion
