#include "ops/expression/syntax.hpp"

#include <clarion/error.hpp>

#include <algorithm>
#include <array>
#include <charconv>

namespace clarion::detail {

namespace {

constexpr std::size_t most_tokens = 10'000;
constexpr std::size_t deepest_nesting = 1000;

bool is_figure(char c) {
    return c >= '0' && c <= '9';
}

bool is_in_word(char c) {
    return is_figure(c) || c == '_' || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

bool starts_literal(std::string_view text) {
    return is_figure(text[0]) || text[0] == '\'' || text[0] == '"' ||
           (text[0] == '.' && text.size() > 1 && is_figure(text[1]));
}

std::size_t token_length(std::string_view text) {
    std::size_t end = 1;
    if (text[0] == '\'' || text[0] == '"') {
        while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
        return std::min(end + 1, text.size());
    }
    const bool is_number = starts_literal(text);
    if (!is_number && !is_in_word(text[0]))
        return text.size() > 1 && is_among(text.substr(0, 2), " << >> <= >= == != && || ++ -- ") ? 2 : 1;
    const auto continues_number = [&] {
        const bool after_exponent = (text[end - 1] | 32) == 'e' || (text[end - 1] | 32) == 'p';
        return text[end] == '.' || (after_exponent && (text[end] == '+' || text[end] == '-'));
    };
    while (end < text.size() && (is_in_word(text[end]) || (is_number && continues_number()))) ++end;
    return end;
}

/// The last is empty.
std::vector<std::string_view> tokens_of(std::string_view text) {
    const auto skip_past = [&](std::string_view end) {
        text.remove_prefix(std::min(text.find(end, 2), text.size() - end.size()) + end.size());
    };
    std::vector<std::string_view> tokens;
    while (!text.empty()) {
        if (text.starts_with("//")) {
            skip_past("\n");
        } else if (text.starts_with("/*")) {
            skip_past("*/");
        } else if (text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')) {
            text.remove_prefix(1);
        } else {
            text.remove_prefix(tokens.emplace_back(text.substr(0, token_length(text))).size());
        }
        if (tokens.size() > most_tokens)
            throw ArgumentError("the expression has over 10,000 tokens; write a kernel for it");
    }
    tokens.push_back(text);
    return tokens;
}

/// How tightly an operator binds its two operands; 0 for any other token.
int binding_of(std::string_view token) {
    constexpr std::array levels{" , ", " ? ",     " || ",        " && ",    " | ",   " ^ ",
                                " & ", " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};
    const auto level = std::ranges::find_if(levels, [&](const char* list) { return is_among(token, list); });
    return level == levels.end() ? 0 : static_cast<int>(level - levels.begin()) + 1;
}

class ExpressionParser {
public:
    struct Failure {};

    explicit ExpressionParser(std::string_view text) : tokens_(tokens_of(text)) {}

    Expression whole() {
        Expression expression = operation(with_commas);
        if (!next().empty()) throw Failure{};
        return expression;
    }

private:
    using Kind = Expression::Kind;
    static constexpr int with_commas = 1;
    static constexpr int without_commas = 2;

    Expression operation(int loosest) {
        if (++depth_ > deepest_nesting) throw Failure{};
        const std::size_t first = at_;
        Expression left = prefixed();
        for (int binding = 0; (binding = binding_of(next())) >= loosest;) {
            const std::string_view symbol = take();
            if (symbol == "?") {
                Expression chosen = operation(with_commas);
                expect(":");
                left = node(Kind::conditional, first, symbol, std::move(left), std::move(chosen),
                            operation(binding));
            } else {
                left = node(Kind::binary, first, symbol, std::move(left), operation(binding + 1));
            }
        }
        --depth_;
        return left;
    }

    /// Binds more tightly than any operator with two operands.
    Expression single() { return operation(binding_of("*") + 1); }

    Expression prefixed() {
        const std::size_t first = at_;
        const std::string_view token = take();
        if (is_among(token, " + - ! ~ & ")) return node(Kind::unary, first, token, single());
        if (starts_literal(token)) return node(Kind::literal, first, token);
        if (is_in_word(token[0]))
            return with_components(
                first, next() == "(" ? call(Kind::call, first, token) : node(Kind::name, first, token));
        if (token != "(") throw Failure{};
        if (!type_named(next())) {
            Expression inner = operation(with_commas);
            expect(")");
            return with_components(first, node(Kind::brackets, first, token, std::move(inner)));
        }
        std::string_view type = take();
        while (type_named(next())) type = take();
        expect(")");
        if (type_named(type)->lanes > 1 && next() == "(")
            return with_components(first, call(Kind::cast, first, type));
        return node(Kind::cast, first, type, single());
    }

    Expression call(Kind kind, std::size_t first, std::string_view symbol) {
        std::vector<Expression> arguments;
        expect("(");
        while (next() != ")") {
            if (!arguments.empty()) expect(",");
            arguments.push_back(operation(without_commas));
        }
        take();
        return {kind, text_from(first), symbol, std::move(arguments)};
    }

    Expression with_components(std::size_t first, Expression vector) {
        while (next() == "." || next() == "[") {
            std::string_view components = "x";
            if (take() == ".") {
                components = take();
            } else {
                operation(with_commas);
                expect("]");
            }
            vector = node(Kind::component, first, components, std::move(vector));
        }
        return vector;
    }

    template <class... Operands>
    [[nodiscard]] Expression node(Kind kind, std::size_t first, std::string_view symbol,
                                  Operands... operands) const {
        Expression made{kind, text_from(first), symbol};
        (made.operands.push_back(std::move(operands)), ...);
        return made;
    }

    [[nodiscard]] std::string_view text_from(std::size_t first) const {
        return {tokens_[first].begin(), tokens_[at_ - 1].end()};
    }

    [[nodiscard]] std::string_view next() const { return tokens_[at_]; }

    std::string_view take() {
        if (next().empty()) throw Failure{};
        return tokens_[at_++];
    }

    void expect(std::string_view token) {
        if (take() != token) throw Failure{};
    }

    std::vector<std::string_view> tokens_;
    std::size_t at_ = 0;
    std::size_t depth_ = 0;
};

}  // namespace

std::optional<Expression> parse_expression(std::string_view text) {
    try {
        return ExpressionParser(text).whole();
    } catch (const ExpressionParser::Failure&) {
        return std::nullopt;
    }
}

std::optional<NumberType> type_named(std::string_view name) {
    if (is_among(name, " bool const signed unsigned size_t ptrdiff_t intptr_t uintptr_t "))
        return NumberType{};
    const std::string_view scalar = name.substr(0, name.find_first_of("0123456789_"));
    NumberType type{scalar == "double" ? 8U : scalar == "float" ? 4U : scalar == "half" ? 2U : 0U};
    if (type.precision == 0 && !is_among(scalar, " char uchar short ushort int uint long ulong "))
        return std::nullopt;
    // half_sqrt is a function.
    if (name.starts_with("half_") && !name.starts_with("half_rt")) return std::nullopt;
    std::from_chars(name.data() + scalar.size(), name.data() + name.size(), type.lanes);
    return type;
}

bool is_among(std::string_view word, std::string_view list) {
    if (word.empty()) return false;
    for (auto at = list.find(word, 1); at != std::string_view::npos; at = list.find(word, at + 1)) {
        if (list[at - 1] == ' ' && list[at + word.size()] == ' ') return true;
    }
    return false;
}

}  // namespace clarion::detail
