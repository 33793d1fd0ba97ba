#include "cli/common/sizes.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/common/option.hpp"

namespace clarion::cli {

namespace {

constexpr std::int64_t largest_size = std::int64_t{1} << 48U;

std::int64_t factor_of(const std::string& word, const replay::Macros& macros) {
    const auto macro = macros.find(word);
    if (macro == macros.end() && is_identifier(word))
        throw UsageError(fmt::format("'{0}' has no value here; give a number, or -D {0}=NUMBER", word));
    return to_integer(macro == macros.end() ? word : macro->second, 0, largest_size);
}

std::int64_t product_of(const std::string& text, const replay::Macros& macros) {
    std::int64_t size = 1;
    for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
        end = text.find_first_of("*/", start);
        const std::int64_t factor = factor_of(base::trim(text.substr(start, end - start)), macros);
        const bool divides = start > 0 && text[start - 1] == '/';
        if (divides ? factor == 0 : factor != 0 && size > largest_size / factor)
            reject(fmt::format("a size of at most {}", largest_size), text);
        size = divides ? (size + factor - 1) / factor : size * factor;
    }
    return size;
}

}  // namespace

replay::Sizes to_sizes(std::string_view what, std::string text, const replay::Macros& macros) {
    const bool is_crossed = text.find_first_not_of("0123456789x") == std::string::npos;
    if (is_crossed && !text.starts_with("0x") && !text.starts_with('x')) std::ranges::replace(text, 'x', ',');
    try {
        replay::Sizes sizes;
        for (const std::string& part : base::fields(text, ',')) sizes.push_back(product_of(part, macros));
        return sizes;
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}: {}", what, error.what()));
    }
}

bool uses_any(const std::string& text, const replay::Macros& macros) {
    return std::ranges::any_of(base::split(text, ",*/ "),
                               [&](const std::string& word) { return macros.contains(word); });
}

}  // namespace clarion::cli
