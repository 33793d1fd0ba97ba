#include "ops/expression/arithmetic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "ops/expression/inputs.hpp"

namespace clarion::detail {

namespace {

using Kind = Expression::Kind;

/// What a built-in function does with the types of its arguments.
enum class Family {
    other,       ///< Takes them as they are, and gives the first one's type.
    conversion,  ///< convert_T
    reading,     ///< Reads their bits or their size, so nothing within them may be converted.
    generic,     ///< Takes integers or floating numbers.
    math,
    predicate,  ///< Takes floating numbers, and gives an integer.
};

bool is_single_precision_only(std::string_view function) {
    return function.starts_with("native_") || function.starts_with("half_") || function.starts_with("fast_");
}

Family family_of(std::string_view function) {
    constexpr std::string_view math =
        " acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt ceil copysign cos cosh "
        "cospi"
        " cross degrees distance dot erf erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod hypot"
        " ldexp length lgamma log log10 log1p log2 logb mad maxmag minmag mix normalize pow pown powr radians"
        " remainder rint rootn round rsqrt sign sin sinh sinpi smoothstep sqrt step tan tanh tanpi tgamma"
        " trunc ";
    constexpr std::string_view reading =
        " bitselect fract frexp lgamma_r modf nan nextafter printf remquo shuffle shuffle2 sincos sizeof"
        " vec_step ";
    if (is_among(function, math) || is_single_precision_only(function)) return Family::math;
    if (is_among(function, " abs clamp max min select ")) return Family::generic;
    if (function.starts_with("is") || is_among(function, " ilogb signbit ")) return Family::predicate;
    if (function.starts_with("as_") || is_among(function, reading)) return Family::reading;
    return function.starts_with("convert_") ? Family::conversion : Family::other;
}

/// The type of a cast or a call, where its name alone tells it.
std::optional<NumberType> stated_type(const Expression& node) {
    const std::string_view name = node.symbol;
    if (node.kind == Kind::cast) return type_named(name);
    if (name.starts_with("as_") || name.starts_with("convert_"))
        return type_named(name.substr(name.find('_') + 1));
    if (is_among(name, " all any printf sizeof vec_step ")) return NumberType{};
    return name == "nan" ? std::optional(NumberType{sizeof(float)}) : std::nullopt;
}

NumberType number_type(DType type) {
    return {type.is_floating() ? DType::of(type.scalar).size : 0, type.lanes()};
}

NumberType type_of_leaf(const Expression& leaf, std::span<const MapOperand> inputs) {
    const std::string_view text = leaf.symbol;
    if (leaf.kind == Kind::literal) {
        const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
        if (text.ends_with('\'') || text.find_first_of(is_hexadecimal ? "pP" : ".eE") == text.npos) return {};
        return {is_among(text.substr(text.size() - 1), " f F h H ") ? sizeof(float) : sizeof(double)};
    }
    if (const std::size_t n = input_names.find(text); text.size() == 1 && n < inputs.size())
        return number_type(inputs[n].type);
    if (is_among(text, " FLT_EPSILON FLT_MAX FLT_MIN HUGE_VALF INFINITY MAXFLOAT NAN "))
        return {sizeof(float)};
    if (is_among(text, " DBL_EPSILON DBL_MAX DBL_MIN HUGE_VAL ")) return {sizeof(double)};
    return {!text.starts_with("M_") ? 0 : text.ends_with("_F") ? sizeof(float) : sizeof(double)};
}

std::size_t lanes_picked(std::string_view components, std::size_t lanes) {
    if (is_among(components, " lo hi even odd ")) return (lanes + 1) / 2;
    return components.size() - ((components[0] | 32) == 's' ? 1 : 0);
}

bool is_arithmetic(const Expression& node) {
    return is_among(node.symbol, " + - * / ");
}

/// The parts of an expression whose values are floating, whatever surrounds them.
class FloatingParts {
public:
    FloatingParts(const Expression& whole, std::span<const MapOperand> inputs) : inputs_(inputs) {
        collect(whole);
    }

    bool operator()(const Expression& node) const { return parts_.contains(&node); }

private:
    void collect(const Expression& node) {
        for (const Expression& operand : node.operands) collect(operand);
        if (decide(node)) parts_.insert(&node);
    }

    [[nodiscard]] bool decide(const Expression& node) const {
        const auto any_from = [&](std::ptrdiff_t first) {
            return std::any_of(node.operands.begin() + first, node.operands.end(), std::cref(*this));
        };
        switch (node.kind) {
            case Kind::name:
            case Kind::literal: return type_of_leaf(node, inputs_).precision != 0;
            case Kind::brackets:
            case Kind::component: return any_from(0);
            case Kind::unary:
            case Kind::binary: return node.symbol == "," ? any_from(1) : is_arithmetic(node) && any_from(0);
            case Kind::conditional: return any_from(1);
            case Kind::cast:
            case Kind::call: break;
        }
        if (const auto type = stated_type(node)) return type->precision != 0;
        const Family family = family_of(node.symbol);
        return family == Family::math || (family != Family::predicate && any_from(0));
    }

    std::span<const MapOperand> inputs_;
    std::set<const Expression*> parts_;
};

/// Whether these are inputs and decimal literals whose types differ and fit a long, as in max(x, 0) of bytes.
/// No overload takes those.
bool mixes_integer_types(std::span<const Expression> arguments, std::span<const MapOperand> inputs) {
    std::set<Scalar> scalars;
    for (const Expression& argument : arguments) {
        const std::string_view text = argument.text;
        const std::size_t n = text.size() == 1 ? input_names.find(text) : text.npos;
        const bool is_number =
            text.find_first_not_of("0123456789", text.starts_with('-') ? 1 : 0) == text.npos;
        const DType type = n < inputs.size() ? inputs[n].type : is_number ? dtype_of<std::int32_t> : DType{};
        if (!type.is_integer() || type.lanes() != 1 || type.scalar == Scalar::uint64) return false;
        scalars.insert(type.scalar);
    }
    return scalars.size() > 1;
}

/// The least precision of floating arithmetic: the result's, and enough for every number of every array.
std::size_t least_precision(std::span<const MapOperand> inputs, DType result) {
    const NumberType wanted = number_type(result);
    std::size_t least = std::max(sizeof(float), wanted.precision);
    if (wanted.lanes > 1) return least;  // A vector literal would not take wider parts.
    for (const auto& [type, is_array] : inputs) {
        const NumberType held = number_type(type);
        if (is_array && held.precision == 0 && type.size / held.lanes >= sizeof(float)) return sizeof(double);
        if (is_array) least = std::max(least, held.precision);
    }
    return least;
}

class Converter {
public:
    Converter(const Expression& whole, std::span<const MapOperand> inputs, DType result, bool has_doubles,
              Integers integers)
        : inputs_(inputs),
          is_floating_(whole, inputs),
          most_(has_doubles ? sizeof(double) : sizeof(float)),
          least_(std::min(least_precision(inputs, result), most_)) {
        const NumberType wanted = number_type(result);
        has_floating_result_ = wanted.precision != 0;
        Value value = visit(whole, has_floating_result_);
        if (has_floating_result_ && value.lanes > 1) convert(value, wanted.precision);
        if (integers == Integers::of_64_bits && !has_floating_result_ && value.precision == 0)
            widen(whole, false);
        // In C, a number beyond the integer's range gives whatever the device likes.
        if (!has_floating_result_ && value.precision != 0 && value.lanes == wanted.lanes)
            enclose(whole, fmt::format("convert_{}_sat((", result.kernel_name()), "))");
    }

    [[nodiscard]] std::string apply_to(std::string_view text) const {
        std::string converted;
        const char* copied = text.data();
        for (const auto& [place, insertion] : insertions_)
            converted.append(std::exchange(copied, place), place).append(insertion);
        return converted.append(copied, text.data() + text.size());
    }

private:
    struct Value : NumberType {
        const Expression* node = nullptr;
        bool is_index =
            false;  ///< `i`, give or take integers: a long holds that exactly, and a float may not.
    };

    /// `floating` says that the value goes to a floating operation or result. It may still come back as an
    /// integer, which is then exact.
    Value visit(const Expression& node, bool floating) {
        Value value = evaluate(node, floating || is_floating_(node));
        value.precision = std::min(value.precision, most_);
        value.node = &node;
        return value;
    }

    Value evaluate(const Expression& node, bool floating) {
        switch (node.kind) {
            case Kind::name:
            case Kind::literal: return {type_of_leaf(node, inputs_), &node, node.symbol == "i"};
            case Kind::brackets: return visit(node.operands[0], floating);
            case Kind::unary: return unary(node, floating);
            case Kind::binary:
                return is_arithmetic(node) ? arithmetic(node, floating) : binary(node, floating);
            case Kind::conditional: return conditional(node, floating);
            case Kind::component: {
                const Value vector = visit(node.operands[0], floating);
                return {{vector.precision, lanes_picked(node.symbol, vector.lanes)}};
            }
            case Kind::cast: return cast(node);
            case Kind::call: break;
        }
        return call(node, floating);
    }

    Value unary(const Expression& node, bool floating) {
        const Expression& operand = node.operands[0];
        if (node.symbol == "!") return {{0, visit(operand, has_floating_result_).lanes}};
        Value value = visit(operand, floating && is_arithmetic(node));
        if (floating && is_arithmetic(node) && operand.kind != Kind::literal && !value.is_index)
            convert(value, std::max(least_, value.precision));
        return value;
    }

    Value arithmetic(const Expression& node, bool floating) {
        std::vector<Value> both = visit_each(node.operands, floating);
        const NumberType plain = widest(both);
        if (!floating) return {plain};
        const bool shifts_index = is_among(node.symbol, " + - ") && (both[0].is_index || both[1].is_index);
        if (!shifts_index || plain.precision != 0 || plain.lanes > 1) return {for_operator(both)};
        for (const Value& value : both) {
            if (!value.is_index && value.node->kind != Kind::literal) cast_to("long", *value.node);
        }
        return {plain, &node, true};
    }

    Value binary(const Expression& node, bool floating) {
        if (node.symbol == ",") {
            visit(node.operands[0], false);
            return visit(node.operands[1], floating);
        }
        const bool compares = is_among(node.symbol, " < > <= >= == != ");
        floating = compares
                       ? has_floating_result_ || std::ranges::any_of(node.operands, std::cref(is_floating_))
                       : has_floating_result_ && is_among(node.symbol, " && || ");
        std::vector<Value> both = visit_each(node.operands, floating);
        const NumberType type = widest(both);
        // Two integers are compared exactly as they are.
        const bool is_between_inputs = std::ranges::none_of(
            both, [](const Value& value) { return value.is_index || value.node->kind == Kind::literal; });
        if (compares && floating && (type.precision != 0 || (is_between_inputs && mixes_signs(inputs_))))
            for_operator(both);
        return {{0, type.lanes}};
    }

    Value conditional(const Expression& node, bool floating) {
        const Value condition = visit(node.operands[0], has_floating_result_);
        if (condition.precision != 0) enclose(*condition.node, "(", ") != 0");  // OpenCL C wants an integer.
        std::vector<Value> branches = visit_each(std::span(node.operands).subspan(1), floating);
        const NumberType type = floating ? for_operator(branches) : widest(branches);
        return {{type.precision, std::max(type.lanes, condition.lanes)}};
    }

    Value cast(const Expression& node) {
        const NumberType type = stated_type(node).value_or(NumberType{});
        visit_each(node.operands, type.precision != 0);
        return {type};
    }

    Value call(const Expression& node, bool floating) {
        const Family family = family_of(node.symbol);
        if (family == Family::conversion) return cast(node);
        if (family == Family::math || family == Family::predicate ||
            (family == Family::generic && floating)) {
            const NumberType type = floating_call(node);
            const bool gives_one = is_among(node.symbol, " dot length distance fast_length fast_distance ");
            return {{family == Family::predicate ? 0 : type.precision, gives_one ? 1 : type.lanes}};
        }
        const std::size_t least = std::exchange(least_, family == Family::reading ? 0 : least_);
        const std::vector<Value> arguments = visit_each(node.operands, false);
        least_ = least;
        if (is_among(node.symbol, " clamp max min ") && mixes_integer_types(node.operands, inputs_)) {
            for (const Expression& argument : node.operands) cast_to("long", argument);
        }
        if (const auto type = stated_type(node); type || arguments.empty())
            return {type.value_or(NumberType{})};
        const bool shuffles = node.symbol.starts_with("shuffle");
        return {{arguments[0].precision, shuffles ? arguments.back().lanes : widest(arguments).lanes}};
    }

    /// Overloads are ambiguous unless all floating arguments have one precision.
    NumberType floating_call(const Expression& node) {
        const std::span all(node.operands);
        const bool ends_in_integer = is_among(node.symbol, " ldexp pown rootn select ") && !all.empty();
        std::vector<Value> arguments = visit_each(all.first(all.size() - (ends_in_integer ? 1 : 0)), true);
        NumberType type = widest(arguments);
        type.precision =
            is_single_precision_only(node.symbol) ? sizeof(float) : std::max(type.precision, least_);
        for (Value& argument : arguments) convert(argument, type.precision);
        if (type.precision != 0 && node.symbol == "abs") enclose(node, "f", "");
        if (!ends_in_integer) return type;
        const Value last = visit(all.back(), false);
        if (type.precision != 0 && node.symbol == "select" && last.lanes == 1)
            enclose(all.back(), type.precision == sizeof(double) ? "(long)!!(" : "!!(", ")");
        return type;
    }

    std::vector<Value> visit_each(std::span<const Expression> nodes, bool floating) {
        std::vector<Value> values;
        for (const Expression& node : nodes) values.push_back(visit(node, floating));
        return values;
    }

    static NumberType widest(std::span<const Value> values) {
        NumberType type;
        for (const Value& value : values)
            type = {std::max(type.precision, value.precision), std::max(type.lanes, value.lanes)};
        return type;
    }

    /// Makes an operator's two operands floating. C converts one scalar to match the other, but no vector.
    NumberType for_operator(std::span<Value> both) {
        const NumberType type = widest(both);
        if (type.lanes == 1) {
            if (type.precision < least_) convert(both[0], least_);
            return widest(both);
        }
        std::size_t precision = least_;
        for (const Value& value : both)
            precision = std::max(precision, value.lanes > 1 ? value.precision : 0);
        for (Value& value : both) convert(value, precision);
        return widest(both);
    }

    /// Adding a long leaves an unsigned long as it is, which a cast would not.
    void widen(const Expression& node, bool is_operand) {
        const bool computes = (node.kind == Kind::unary || node.kind == Kind::binary) && is_arithmetic(node);
        if (computes || node.kind == Kind::brackets) {
            for (const Expression& operand : node.operands) widen(operand, computes || is_operand);
        } else if (node.kind == Kind::conditional) {
            for (const Expression& branch : std::span(node.operands).subspan(1)) widen(branch, true);
        } else if (node.kind == Kind::binary && node.symbol == "<<") {
            widen(node.operands[0], true);
        } else if (is_operand) {
            enclose(node, "(0L + (", "))");
        }
    }

    void convert(Value& value, std::size_t precision) {
        if (precision == 0 || precision == value.precision) return;
        const char* scalar = precision == sizeof(double) ? "double" : "float";
        if (value.lanes == 1) {
            cast_to(scalar, *value.node);
        } else {
            enclose(*value.node, fmt::format("convert_{}{}(", scalar, value.lanes), ")");
        }
        value.precision = precision;
        value.is_index = false;
    }

    void cast_to(std::string_view type, const Expression& node) {
        const bool is_open = node.kind == Kind::binary || node.kind == Kind::conditional;
        enclose(node, fmt::format("({}){}", type, is_open ? "(" : ""), is_open ? ")" : "");
    }

    /// Outside all that encloses it so far.
    void enclose(const Expression& node, std::string_view opening, std::string_view closing) {
        insertions_[node.text.data()].insert(0, opening);
        insertions_[node.text.data() + node.text.size()].append(closing);
    }

    std::span<const MapOperand> inputs_;
    FloatingParts is_floating_;
    std::size_t most_;
    std::size_t least_;  // 0 where C's own rules must hold.
    bool has_floating_result_ = false;
    std::map<const char*, std::string> insertions_;
};

}  // namespace

bool mixes_signs(std::span<const MapOperand> inputs) {
    const auto has = [&](auto... scalars) {
        return std::ranges::any_of(inputs,
                                   [&](MapOperand input) { return ((input.type.scalar == scalars) || ...); });
    };
    return has(Scalar::uint32, Scalar::uint64) &&
           has(Scalar::byte, Scalar::int8, Scalar::int16, Scalar::int32, Scalar::int64);
}

bool is_floating(const Expression& expression, std::span<const MapOperand> inputs) {
    return FloatingParts(expression, inputs)(expression);
}

std::string with_conversions(std::string_view text, const Expression& expression,
                             std::span<const MapOperand> inputs, DType result, bool has_doubles,
                             Integers integers) {
    return Converter(expression, inputs, result, has_doubles, integers).apply_to(text);
}

}  // namespace clarion::detail
