#include "checks/printf_formats/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

namespace clarion::checks::printf_formats {

namespace {

using Kind = Argument::Kind;

/// %[flags][width][.precision][vector][length]letter
struct Conversion {
    std::string_view text;
    std::string_view vector;  ///< "v4"
    std::string_view length;
    char letter = '\0';

    [[nodiscard]] bool is_one_of(std::string_view letters) const {
        return letters.find(letter) != std::string_view::npos;
    }
    [[nodiscard]] bool is_integer() const { return is_one_of("diouxX"); }
    [[nodiscard]] bool is_floating() const { return is_one_of("aAeEfFgG"); }
};

/// With what C has and OpenCL C lacks, so that a message can quote all of it.
std::vector<Conversion> conversions_in(std::string_view format) {
    std::vector<Conversion> found;
    for (std::size_t start = format.find('%'); start != std::string_view::npos;) {
        std::size_t at = start + 1;
        const auto take = [&](std::string_view characters) {
            const std::size_t from = at;
            at = std::min(format.find_first_not_of(characters, at), format.size());
            return format.substr(from, at - from);
        };
        take("-+ #0");
        take("0123456789*");
        if (take(".") == ".") take("0123456789*");
        Conversion conversion;
        if (format.substr(at).starts_with('v')) conversion.vector = take("v0123456789");
        conversion.length = take("hljztL");
        if (at < format.size() && format[at] >= ' ' && format[at] <= '~') conversion.letter = format[at++];
        conversion.text = format.substr(start, at - start);
        if (conversion.text != "%%") found.push_back(conversion);
        start = format.find('%', at);
    }
    return found;
}

struct Length {
    std::string_view modifier;
    std::size_t size;
    std::string_view integer;
    std::string_view floating;
};

constexpr std::array lengths{Length{"hh", 1, "char", ""}, Length{"h", 2, "short", "half"},
                             Length{"hl", 4, "int", "float"}, Length{"l", 8, "long", "double"}};

/// Null where it has none, or none of OpenCL C's.
const Length* length_of(const Conversion& conversion) {
    const auto* found = std::ranges::find(lengths, conversion.length, &Length::modifier);
    return found != lengths.end() ? found : nullptr;
}

/// Completes "'%v4d' ..."; empty for one that OpenCL C defines.
std::string flaw_of(const Conversion& conversion) {
    const bool is_number = conversion.is_integer() || conversion.is_floating();
    const Length* length = length_of(conversion);
    if (!is_number && !conversion.is_one_of("csp")) return "is not a conversion of OpenCL C";
    if (conversion.text.find('*') != std::string_view::npos) return "has a '*', which OpenCL C lacks";
    if (std::ranges::count(conversion.text, '.') > 1) return "is not a conversion of OpenCL C";
    if (length == nullptr && !conversion.length.empty())
        return fmt::format("has the length modifier '{}', which OpenCL C lacks", conversion.length);
    if (conversion.vector.empty()) {
        if (conversion.length == "hl") return "has the length modifier 'hl', which is only for vectors";
        const bool fits = length == nullptr || conversion.is_integer() || (is_number && length->size == 8);
        return fits ? "" : "has a length modifier that does not go with its letter";
    }
    constexpr std::array<std::string_view, 5> vectors{"v2", "v3", "v4", "v8", "v16"};
    if (std::ranges::count(vectors, conversion.vector) == 0)
        return "needs a vector of 2, 3, 4, 8 or 16 lanes";
    if (!is_number) return "cannot print a vector";
    if (length == nullptr) return "lacks the length modifier that a vector needs (hh, h, hl or l)";
    return conversion.is_floating() && length->floating.empty()
               ? "has a length modifier that does not go with its letter"
               : "";
}

/// Completes "'%d' takes ..."; empty if that is what it gets.
std::string lacked_by(const Conversion& conversion, const Argument& argument) {
    const Length* length = length_of(conversion);
    const Kind number = conversion.is_floating() ? Kind::floating : Kind::integer;
    if (!conversion.vector.empty()) {
        const std::string_view lanes = conversion.vector.substr(1);
        if (argument.kind == number && argument.size == length->size &&
            std::to_string(argument.lanes) == lanes)
            return {};
        return fmt::format("{}{}", conversion.is_floating() ? length->floating : length->integer, lanes);
    }
    const bool is_address = argument.kind == Kind::pointer || argument.kind == Kind::string_literal;
    if (conversion.letter == 's') return argument.kind == Kind::string_literal ? "" : "a string literal";
    if (conversion.letter == 'p') return is_address ? "" : "a pointer";
    if (conversion.is_floating())
        return argument.kind == number && argument.lanes == 1 ? "" : "a floating-point scalar";
    const bool is_long = conversion.length == "l";
    if ((argument.kind == number || is_address) && argument.lanes == 1 && argument.size == (is_long ? 8 : 4))
        return {};
    return is_long ? "a long" : "an int";
}

std::string first_fault(std::span<const Conversion> conversions, std::span<const Argument> arguments) {
    for (std::size_t index = 0; index < conversions.size(); ++index) {
        const Conversion& conversion = conversions[index];
        if (const std::string flaw = flaw_of(conversion); !flaw.empty())
            return fmt::format("'{}' {}", conversion.text, flaw);
        if (index == arguments.size()) {
            return fmt::format("'{}' has no argument: the format takes {} and gets {}", conversion.text,
                               conversions.size(), arguments.size());
        }
        if (const std::string lacked = lacked_by(conversion, arguments[index]); !lacked.empty()) {
            return fmt::format("'{}' takes {}, but argument {} is {}", conversion.text, lacked, index + 1,
                               arguments[index].type);
        }
    }
    return {};
}

}  // namespace

Verdict judge(std::string_view format, std::span<const Argument> arguments) {
    const std::vector<Conversion> conversions = conversions_in(format.substr(0, format.find('\0')));
    Verdict verdict{first_fault(conversions, arguments)};
    verdict.may_follow_pointer =
        !verdict.fault.empty() &&
        std::ranges::any_of(conversions, [](const Conversion& each) { return each.is_one_of("sn"); });
    return verdict;
}

}  // namespace clarion::checks::printf_formats
