#include "checks/numeric/integers.hpp"

#include "rewrite/analysis/access_path.hpp"

namespace clarion::checks::numeric {

namespace {

using namespace rewrite;

/// Each test keeps its operands in registers until the branch.
constexpr std::size_t most_tests_to_a_branch = 8;

/// Whether it is a constant, and neither 0 nor -1 in any lane.
bool is_safe_divisor(const clang::Expr& divisor, const Tree& tree) {
    clang::Expr::EvalResult result;
    if (!divisor.EvaluateAsRValue(result, tree.context()) || result.HasSideEffects) return false;
    const auto is_safe = [](const clang::APValue& value) {
        return value.isInt() && value.getInt() != 0 && !value.getInt().isAllOnes();
    };
    if (!result.Val.isVector()) return is_safe(result.Val);
    for (unsigned lane = 0; lane < result.Val.getVectorLength(); ++lane) {
        if (!is_safe(result.Val.getVectorElt(lane))) return false;
    }
    return true;
}

/// "+" for `+`, `+=` and `++`.
std::string sign_of(const clang::Expr& operation) {
    if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&operation))
        return binary->getOpcodeStr().rtrim('=').str();
    return llvm::cast<clang::UnaryOperator>(operation).isIncrementOp() ? "+" : "-";
}

}  // namespace

std::optional<Number> IntegerExpression::checked_type(const clang::Expr* operation, const Tree& tree) {
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(operation);
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(operation);
    if (binary == nullptr &&
        (unary == nullptr || (unary->getOpcode() != clang::UO_Minus && !unary->isIncrementDecrementOp())))
        return std::nullopt;
    if (binary != nullptr && binary->getLHS()->getType()->isPointerType()) return std::nullopt;

    // `count /= 0.5f` is a division of floats, whatever `count` is.
    const auto* update = llvm::dyn_cast<clang::CompoundAssignOperator>(operation);
    const Number type(update != nullptr ? update->getComputationResultType() : operation->getType(), tree);
    const std::string sign = sign_of(*operation);
    const bool may_fail =
        binary != nullptr && (sign == "/" || sign == "%")
            ? type.is_integer() && !is_safe_divisor(*binary->getRHS(), tree)
            : (sign == "+" || sign == "-" || sign == "*") && type.is_signed() && type.size >= 4;
    return may_fail && !is_constant(operation, tree) ? std::optional(type) : std::nullopt;
}

bool IntegerExpression::limits_operands(const clang::Expr* operation, const Tree& tree) {
    if (!Number(operation->getType(), tree).is_integer()) return false;
    if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(operation))
        return cast->getCastKind() == clang::CK_FloatingToIntegral && !is_constant(cast, tree);
    const llvm::StringRef name = builtin_called_by(operation, tree);
    return name == "mul24" || name == "mad24" ||
           (name.starts_with("convert_") && !name.contains("_sat") &&
            holds_floats(llvm::cast<clang::CallExpr>(operation)->getArg(0)->getType()));
}

std::string IntegerExpression::add(const clang::Expr* expression, Number type) {
    const clang::Expr* operation = expression->IgnoreParens();
    if (access_by(operation) || checked_type(operation, tree_) != type)
        return block_->declare(type.name(), body_.operand(expression));
    if (const auto* negation = llvm::dyn_cast<clang::UnaryOperator>(operation))
        return apply(*negation, add(negation->getSubExpr(), type));
    const auto* binary = llvm::cast<clang::BinaryOperator>(operation);
    const std::string left = add(binary->getLHS(), type);
    return apply(*binary, left, add(binary->getRHS(), type));
}

std::string IntegerExpression::apply(const clang::Expr& operation, const std::string& left,
                                     const std::string& right) {
    if (tests_.size() >= most_tests_to_a_branch) settle();
    const Number type = *checked_type(&operation, tree_);
    const std::string sign = sign_of(operation);
    if (sign == "/" || sign == "%") return divide(operation, sign, type, left, right);

    const std::string name = type.name();
    const bool negates = right.empty() && !access_by(&operation);
    const std::string a = negates ? block_->declare(name, "0") : left;
    const std::string b = negates ? left : right.empty() ? block_->declare(name, "1") : right;
    const char* word = sign == "+" ? "sum" : sign == "-" ? "difference" : "product";
    test(operation, sign, type, fmt::format("__clarion_{}_overflows({}, {})", word, a, b),
         negates ? std::vector{b} : std::vector{a, b});
    return block_->declare(name, fmt::format("__clarion_{}({}, {})", word, a, b));
}

/// A CPU would trap on either fault, so the divisor then becomes 1.
std::string IntegerExpression::divide(const clang::Expr& operation, const std::string& sign, Number type,
                                      const std::string& left, const std::string& right) {
    const std::string name = type.name();
    std::string failed = test(operation, sign, type, fmt::format("{} == ({})0", right, name), {left, right});
    if (type.is_signed()) {
        const std::string overflows = fmt::format("({1} == ({0})(1UL << {2})) & ({3} == ({0})(-1))", name,
                                                  left, 8 * type.size - 1, right);
        failed += " | " + test(operation, sign, type, overflows, {left, right});
    }
    return block_->declare(name, fmt::format("{} {} ({} ? ({})1 : {})", left, sign, failed, name, right));
}

std::string IntegerExpression::add_limited(const clang::Expr& operation) {
    const Number type(operation.getType(), tree_);
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&operation);
    const llvm::StringRef name = builtin_called_by(&operation, tree_);
    if (name == "mul24" || name == "mad24") {
        Body::Parts parts;
        for (const clang::Expr* argument : call->arguments()) parts[argument] = add(argument, type);
        const std::string a = parts[call->getArg(0)];
        const std::string b = parts[call->getArg(1)];
        test(operation, name.str(), type,
             fmt::format("__clarion_exceeds_24_bits({}) | __clarion_exceeds_24_bits({})", a, b), {a, b});
        return body_.unreplaced(operation, std::move(parts));
    }
    const clang::Expr* source =
        call != nullptr ? call->getArg(0) : llvm::cast<clang::CastExpr>(operation).getSubExpr();
    const std::string value = body_.hold(*block_, source);
    test_conversion(operation, value, type, name.contains("_rt") ? name.take_back(4) : "");
    return body_.unreplaced(operation, {{source, value}});
}

void IntegerExpression::test_conversion(const clang::Expr& operation, const std::string& value, Number type,
                                        llvm::StringRef rounding) {
    const std::string rounded = rounding.empty() || rounding == "_rtz"
                                    ? value
                                    : fmt::format("__clarion{}({})", rounding.str(), value);
    test(operation, "", type,
         fmt::format("__clarion_exceeds({}, {}, {:d})", rounded, 8 * type.size - (type.is_signed() ? 1 : 0),
                     type.is_signed()),
         {fmt::format("__clarion_bits({})", value)});
}

/// Gives the variable that holds the condition.
std::string IntegerExpression::test(const clang::Expr& operation, const std::string& name, Number type,
                                    const std::string& condition, std::vector<std::string> operands) {
    std::string failed = block_->declare(Block::type_of(condition), condition);
    const std::string site = rewriting_.add_site({.line = tree_.line_of(operation.getExprLoc()),
                                                  .builtin = name,
                                                  .type = type.name(),
                                                  .constant = std::ssize(operands)});
    const std::string lane = type.lanes > 1 ? fmt::format("__clarion_first_lane({})", failed) : "0";
    for (std::string& operand : operands) operand += type.lanes > 1 ? "[" + lane + "]" : "";
    operands.resize(2, "0");
    tests_.push_back(
        {failed, fmt::format("__CLARION_FAILED({}, {}, {})", site, lane, fmt::join(operands, ", "))});
    return failed;
}

/// Only the first to fail is counted, since later ones may have worked on its result.
void IntegerExpression::settle() {
    if (tests_.empty()) return;
    std::vector<std::string> conditions;
    std::string first;
    for (const Test& test : tests_) {
        conditions.push_back(fmt::format("__clarion_any({})", test.failed));
        first +=
            &test == &tests_.back() ? test.record : fmt::format("{} ? {} : ", conditions.back(), test.record);
    }
    block_->run(fmt::format("if (__builtin_expect({}, 0)) {{ __CLARION_COUNT_ARITHMETIC({}); }}",
                            fmt::join(conditions, " | "), first));
    tests_.clear();
}

}  // namespace clarion::checks::numeric
