#include "replay/search/constraint.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <limits>
#include <stdexcept>

namespace clarion::replay {

namespace {

using Formula = Constraint::Formula;
using Operands = std::span<const std::int64_t>;

enum class Operation {
    either,
    both,
    equal,
    unequal,
    at_most,
    at_least,
    less,
    greater,
    add,
    subtract,
    multiply,
    divide,
    remainder
};

struct BinaryOperator {
    std::string_view symbol;
    int precedence;
    Operation operation;
};

constexpr int comparing = 3;
constexpr int unary = 6;
constexpr std::array<BinaryOperator, 13> binary_operators{{
    {"||", 1, Operation::either},
    {"&&", 2, Operation::both},
    {"==", comparing, Operation::equal},
    {"!=", comparing, Operation::unequal},
    {"<=", comparing, Operation::at_most},
    {">=", comparing, Operation::at_least},
    {"<", comparing, Operation::less},
    {">", comparing, Operation::greater},
    {"+", 4, Operation::add},
    {"-", 4, Operation::subtract},
    {"*", 5, Operation::multiply},
    {"/", 5, Operation::divide},
    {"%", 5, Operation::remainder},
}};

bool overflows(Operation operation, std::int64_t a, std::int64_t b) {
    constexpr std::int64_t least = std::numeric_limits<std::int64_t>::min();
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    if (operation == Operation::add) return b > 0 ? a > most - b : a < least - b;
    if (operation == Operation::subtract) return b > 0 ? a < least + b : a > most + b;
    if (b == -1) return a == least;
    if (operation != Operation::multiply || b == 0) return false;
    return b > 0 ? a > most / b || a < least / b : a < most / b || a > least / b;
}

std::int64_t arithmetic(Operation operation, std::int64_t a, std::int64_t b) {
    if (overflows(operation, a, b)) throw std::domain_error("overflows");
    if (operation == Operation::add) return a + b;
    if (operation == Operation::subtract) return a - b;
    if (operation == Operation::multiply) return a * b;
    if (b == 0) throw std::domain_error("divides by zero");
    return operation == Operation::divide ? a / b : a % b;
}

Formula combined(Operation operation, Formula left, Formula right) {
    return [operation, left = std::move(left), right = std::move(right)](Operands values) -> std::int64_t {
        const std::int64_t a = left(values);
        switch (operation) {
            case Operation::either: return a != 0 || right(values) != 0;
            case Operation::both: return a != 0 && right(values) != 0;
            case Operation::equal: return a == right(values);
            case Operation::unequal: return a != right(values);
            case Operation::at_most: return a <= right(values);
            case Operation::at_least: return a >= right(values);
            case Operation::less: return a < right(values);
            case Operation::greater: return a > right(values);
            default: return arithmetic(operation, a, right(values));
        }
    };
}

Formula constant(std::int64_t number) {
    return [number](Operands) { return number; };
}

struct ConstraintParser {
    const std::string& text;
    std::vector<std::string>& names;
    std::string_view rest = text;

    [[noreturn]] void expected(std::string_view what) const {
        throw ArgumentError(fmt::format("'{}': expected {}, but got {}", text, what,
                                        rest.empty() ? "the end" : fmt::format("'{}'", rest)));
    }

    bool take(std::string_view symbol) {
        rest.remove_prefix(std::min(rest.find_first_not_of(" \t\n"), rest.size()));
        if (!rest.starts_with(symbol)) return false;
        rest.remove_prefix(symbol.size());
        return true;
    }

    /// As far as its operators have at least this precedence.
    Formula expression(int least) {
        Formula left = operand();
        for (int previous = unary;;) {
            const auto next = std::ranges::find_if(binary_operators, [&](const BinaryOperator& known) {
                return known.precedence >= least && take(known.symbol);
            });
            if (next == binary_operators.end()) return left;
            // In C, 1 < A < 8 always holds.
            if (previous == comparing && next->precedence == comparing)
                throw ArgumentError(
                    fmt::format("'{}': join two comparisons with &&, or add parentheses", text));
            previous = next->precedence;
            left = combined(next->operation, std::move(left), expression(previous + 1));
        }
    }

    Formula operand() {
        if (take("!")) return combined(Operation::equal, constant(0), operand());
        if (take("-")) return combined(Operation::subtract, constant(0), operand());
        if (take("(")) {
            Formula inner = expression(1);
            if (!take(")")) expected("an operator or ')'");
            return inner;
        }
        const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
        const std::string word(rest.begin(), std::ranges::find_if_not(rest, is_in_word));
        const std::optional<std::int64_t> number = c_integer(word);
        const bool is_name = !word.empty() && (word[0] == '_' || std::isalpha(word[0]) != 0);
        if (!number && !is_name) expected("a whole number, a macro or '('");
        rest.remove_prefix(word.size());
        if (number) return constant(*number);
        const std::size_t index = std::ranges::find(names, word) - names.begin();
        if (index == names.size()) names.push_back(word);
        return [index](Operands values) { return values[index]; };
    }
};

}  // namespace

Constraint::Constraint(const std::string& text) : text_(text) {
    constexpr std::size_t longest = 1000;  // That bounds the recursion.
    if (text.size() > longest)
        throw ArgumentError(
            fmt::format("a constraint is over the limit of {} characters; give several", longest));
    ConstraintParser parser{text, names_};
    formula_ = parser.expression(1);
    if (!parser.rest.empty()) parser.expected("one of + - * / % < <= > >= == != && ||");
}

bool Constraint::holds(std::span<const std::int64_t> values) const try {
    return formula_(values) != 0;
} catch (const std::domain_error& error) {
    std::string where;
    for (std::size_t i = 0; i < names_.size(); ++i)
        where += fmt::format("{}{}={}", i == 0 ? " with " : ", ", names_[i], values[i]);
    throw ArgumentError(fmt::format("'{}' {}{}", text_, error.what(), where));
}

std::optional<std::int64_t> c_integer(const std::string& text) {
    char* end = nullptr;
    errno = 0;
    const std::int64_t number = std::strtoll(text.c_str(), &end, 0);
    if (errno != 0 || end == text.c_str() ||
        std::string_view(end).find_first_not_of("uUlL") != std::string_view::npos)
        return std::nullopt;
    return number;
}

}  // namespace clarion::replay
