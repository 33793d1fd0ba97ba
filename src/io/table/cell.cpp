#include "io/table/cell.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <locale>
#include <sstream>
#include <string>

#include "base/from_chars.hpp"
#include "base/text.hpp"
#include "io/table/text.hpp"

namespace clarion::io {

namespace {

bool means_missing(std::string_view text) {
    constexpr std::array<std::string_view, 14> words{"",     "-",    "--",   ".",   "?",    "na",   "n/a",
                                                     "n.a.", "#n/a", "<na>", "nan", "-nan", "null", "none"};
    return std::ranges::count(words, base::lowercase(std::string(text))) != 0;
}

bool take(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::string_view take_digits(std::string_view& text) {
    const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
    text.remove_prefix(digits.size());
    return digits;
}

bool take_group_mark(std::string_view& text, DecimalMark mark) {
    return take(text, mark == DecimalMark::point ? "," : ".") || take(text, " ") || take(text, "\u00a0") ||
           take(text, "\u202f") || take(text, "'") || take(text, "\u2019");
}

std::optional<double> parse(std::string_view text, DecimalMark mark) {
    const bool negative = take(text, "-") || take(text, "\u2212");
    if (!negative) take(text, "+");

    std::string plain(take_digits(text));
    // Nobody groups the digits before an exponent, so 1.234e5 has one meaning.
    const bool may_group = !plain.empty() && plain.size() <= 3 && plain.front() != '0' &&
                           text.find_first_of("eE") == std::string_view::npos;
    while (may_group && take_group_mark(text, mark)) {
        const std::string_view group = take_digits(text);
        if (group.size() != 3) return std::nullopt;
        plain += group;
    }
    if (take(text, mark == DecimalMark::point ? "." : ",")) (plain += '.') += take_digits(text);
    if (!text.empty() && text.front() != 'e' && text.front() != 'E') return std::nullopt;

    const std::optional<double> value = parse_number(plain += text);
    return value && negative ? -*value : value;
}

/// Reads what nearly every cell is, digits with at most one mark and an exponent, without allocating.
bool read_plain_number(std::string_view text, Cell& cell) {
    std::string_view rest = text.substr(text.starts_with('-') ? 1 : 0);
    const std::string_view whole = take_digits(rest);
    const bool has_point = rest.starts_with('.');
    const bool has_comma = rest.starts_with(',');
    std::array<char, 32> copy;
    if (whole.empty() || text.size() > copy.size()) return false;
    if (has_comma) {
        std::ranges::replace_copy(text, copy.begin(), ',', '.');
        text = {copy.data(), text.size()};
    }
    double value = 0;
    const auto [stop, error] = base::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || stop != text.data() + text.size()) return false;

    if (!has_comma) cell.with_point = value;
    if (!has_point) cell.with_comma = value;
    const bool may_group = (has_point || has_comma) && whole.size() <= 3 && whole.front() != '0' &&
                           rest.size() == 4 && std::ranges::all_of(rest.substr(1), is_digit);
    if (may_group) (has_point ? cell.with_comma : cell.with_point) = std::round(value * 1000);
    return true;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
    double value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = base::from_chars(text.data(), end, value);
    if (stop != end) return std::nullopt;
    if (error == std::errc::result_out_of_range) {
        // from_chars does not tell too small from too large; a stream does.
        std::istringstream stream{std::string(text)};
        stream.imbue(std::locale::classic());
        stream >> value;
        return std::abs(value) < 1 ? std::optional(value) : std::nullopt;
    }
    if (error != std::errc{} || !std::isfinite(value)) return std::nullopt;
    return value;
}

bool is_wkt_point(std::string_view text) {
    const std::size_t bracket = text.find('(');
    if (bracket == std::string_view::npos || !text.ends_with(')')) return false;
    std::string type = base::lowercase(std::string(text.substr(0, bracket)));
    std::erase(type, ' ');
    std::string_view rest = type;
    take(rest, "multi");
    if (!take(rest, "point")) return false;
    take(rest, "z");
    take(rest, "m");
    // Neither a label such as "Point (1)", nor a row that has yet to be split.
    const std::string_view numbers = text.substr(bracket);
    return rest.empty() && numbers.find_first_not_of("0123456789 .,()+-eE") == std::string_view::npos &&
           numbers.find(' ') != std::string_view::npos;
}

Cell::Cell(std::string_view text) {
    if (read_plain_number(text, *this)) return;
    with_point = parse(text, DecimalMark::point);
    with_comma = parse(text, DecimalMark::comma);
    missing = !is_number() && means_missing(text);
}

double Cell::value(DecimalMark mark) const {
    if (with_comma && (!with_point || mark == DecimalMark::comma)) return *with_comma;
    return with_point.value_or(std::numeric_limits<double>::quiet_NaN());
}

}  // namespace clarion::io
