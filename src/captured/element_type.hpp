#pragma once

// Only for code that links the runtime, which knows the types' names.

#include "base/text.hpp"
#include "captured/pixels.hpp"

namespace clarion::captured {

/// An image's pixel, or what the declared type names or points to. Of size 0 for a struct or a typedef.
inline DType element_type_of(const Argument& argument) {
    if (const auto* image = std::get_if<Image>(&argument.given)) return pixel_of(*image);
    const std::vector<std::string> words = base::split(argument.type, " *");
    const bool is_unsigned = std::ranges::count(words, "unsigned") > 0;
    for (const std::string& word : words) {
        if (const auto type = DType::from_kernel_name(is_unsigned ? 'u' + word : word)) return *type;
    }
    return {};
}

}  // namespace clarion::captured
