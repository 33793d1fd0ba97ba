#include "checks/numeric/floats.hpp"

namespace clarion::checks::numeric {

namespace {

using namespace rewrite;
using Value = FloatExpression::Value;

/// Each step keeps its operands in registers until the test.
constexpr std::size_t most_steps_to_a_test = 8;

constexpr std::size_t most_operands = 3;

/// Each lane of such a function's result depends on all lanes of its arguments.
bool is_geometric(llvm::StringRef name) {
    name.consume_front("fast_");
    return llvm::is_contained(std::array{"cross", "distance", "dot", "length", "normalize"}, name);
}

/// Whether a built-in computes its result from up to three numbers, and from nothing else.
bool is_mathematical(const clang::CallExpr& call, const Tree& tree) {
    const llvm::StringRef name = builtin_called_by(&call, tree);
    if (name.empty() || name.starts_with("__") || name.starts_with("shuffle") || is_collective(name) ||
        call.getNumArgs() == 0 || call.getNumArgs() > most_operands)
        return false;
    const Number result(call.getType(), tree);
    const Number first(call.getArg(0)->getType(), tree);
    if (!first.is_floating()) return name.starts_with("convert_") && FloatExpression::narrows(first, result);
    return is_geometric(name) || llvm::all_of(call.arguments(), [&](const clang::Expr* argument) {
               const Number type(argument->getType(), tree);
               return argument->getType()->isPointerType() ||
                      (type.kind != Number::Kind::none && (type.lanes == 1 || type.lanes == result.lanes));
           });
}

std::string cast_as(const std::string& example, const std::string& value) {
    return fmt::format("({})({})", Block::type_of(example), value);
}

}  // namespace

bool FloatExpression::narrows(Number from, Number to) {
    return to.is_floating() && (from.is_floating() ? from.size > to.size : from.is_integer() && to.size == 2);
}

bool FloatExpression::is_operation(const clang::Expr* expression, const Tree& tree) {
    const Number type(expression->getType(), tree);
    if (!type.is_floating()) return false;
    bool may_be = false;
    if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(expression)) {
        may_be = binary->isAdditiveOp() || binary->isMultiplicativeOp();
    } else if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(expression)) {
        // What stands for an implicit cast may be held in its operand's type, and no integer holds an
        // infinity.
        const Number from(cast->getSubExpr()->getType(), tree);
        may_be = narrows(from, type) && (from.is_floating() || llvm::isa<clang::ExplicitCastExpr>(cast));
    } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(expression)) {
        may_be = is_mathematical(*call, tree);
    } else if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(expression)) {
        may_be = choice->getCond()->getType()->isVectorType();
    }
    return may_be && !is_constant(expression, tree);
}

Value FloatExpression::add(const clang::Expr* expression) {
    if (is_operation(expression->IgnoreParens(), tree_)) return add_operation(*expression->IgnoreParens());
    if (is_constant(expression, tree_)) {
        const std::string constant = body_.operand(expression);
        return {constant, constant};
    }
    if (std::optional<Value> value = add_through(expression->IgnoreParens())) return std::move(*value);
    const std::string variable = body_.hold(*block_, expression);
    return {variable, variable, origins_.of(expression)};
}

/// Clang fuses a product into a sum through a sign, a cast that changes nothing, and a constant condition.
std::optional<Value> FloatExpression::add_through(const clang::Expr* expression) {
    if (!Number(expression->getType(), tree_).is_floating()) return std::nullopt;
    const clang::Expr* inner = nullptr;
    std::string prefix;
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(expression)) {
        if (unary->isArithmeticOp()) inner = unary->getSubExpr();
        prefix = clang::UnaryOperator::getOpcodeStr(unary->getOpcode());
    } else if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(expression)) {
        if (!cast->getSubExpr()->isGLValue()) inner = cast->getSubExpr();
        if (llvm::isa<clang::ExplicitCastExpr>(cast))
            prefix = "(" + Number(cast->getType(), tree_).name() + ")";
    } else if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(expression)) {
        if (const std::optional<std::int64_t> truth = tree_.constant_value(choice->getCond())) {
            inner = *truth != 0 ? choice->getTrueExpr() : choice->getFalseExpr();
            prefix = "(" + body_.type_of(choice) + ")";
        }
    }
    if (inner == nullptr || !Number(inner->getType(), tree_).is_floating()) return std::nullopt;
    Value value = add(inner);
    if (prefix.empty()) return value;
    value.text = fmt::format("({}({}))", prefix, value.text);
    value.again = fmt::format("({}({}))", prefix, value.again);
    return value;
}

Value FloatExpression::add_operand(const clang::Expr* operand, bool may_fuse) {
    Value value = add(operand);
    if (value.steps.size() < most_steps_to_a_test || (may_fuse && value.is_product)) return value;
    return settle(std::move(value));
}

Value FloatExpression::add_operation(const clang::Expr& operation) {
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&operation)) return add_call(*call);
    if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(&operation))
        return add_choice(*choice);
    if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(&operation)) {
        return narrow(*cast, add(cast->getSubExpr()), Number(cast->getSubExpr()->getType(), tree_),
                      Number(cast->getType(), tree_));
    }
    const auto& binary = llvm::cast<clang::BinaryOperator>(operation);
    Value left = add_operand(binary.getLHS(), binary.isAdditiveOp());
    return apply(binary, std::move(left), add_operand(binary.getRHS(), binary.isAdditiveOp()));
}

Value FloatExpression::apply(const clang::BinaryOperator& operation, Value left, Value right) {
    const std::string sign = operation.getOpcodeStr().take_front().str();
    const std::string text = fmt::format("({} {} {})", left.text, sign, right.text);
    const std::string plain = fmt::format("{} {} {}", left.again, sign, right.again);
    const std::string computation =
        fmt::format("__CLARION_DISGUISED({}) {} {}", cast_as(plain, left.again), sign, right.again);
    Value value = trace(site_of(operation, sign), text, computation, {std::move(left), std::move(right)});
    value.is_product = sign == "*";
    return value;
}

/// The step is traced in a type that holds the operand.
Value FloatExpression::narrow(const clang::Expr& operation, Value value, Number from, Number to) {
    const auto narrowed = [&](const std::string& wide) { return fmt::format("(({})({}))", to.name(), wide); };
    const std::string again = narrowed(value.again);
    const std::string widened = cast_as(from.is_floating() ? value.again : "0.0f", again);
    const bool is_product = value.is_product;  // A driver without doubles has nothing to convert.
    const std::string text = narrowed(value.text);
    Value result = trace(site_of(operation, ""), text, widened, {std::move(value)});
    result.again = again;
    result.is_product = is_product;
    return result;
}

Value FloatExpression::round_to_half(const clang::CallExpr& store, const Value& value) {
    const std::string rounded = fmt::format("__clarion_in_half({})", value.text);
    return trace({.line = tree_.line_of(store.getExprLoc()), .type = "half"}, rounded, rounded, {value});
}

Value FloatExpression::add_call(const clang::CallExpr& call) {
    const std::string name = call.getDirectCallee()->getNameAsString();
    const Number type(call.getType(), tree_);
    Number traced = type;
    if (const Number first(call.getArg(0)->getType(), tree_); narrows(first, type))
        traced.size = first.is_floating() ? first.size : 4;

    Body::Parts parts;
    std::vector<Value> operands;
    for (const clang::Expr* argument : call.arguments()) {
        if (argument->getType()->isPointerType()) continue;
        Value& operand = operands.emplace_back(add_operand(argument));
        parts[argument] = operand.text;
        const Number written(argument->IgnoreParenImpCasts()->getType(), tree_);
        if (written.lanes == 1 || (name == "select" && operands.size() == 3)) continue;
        if (is_geometric(name)) {
            operand.again = fmt::format("__clarion_largest({})", operand.again);
        } else if (written != traced) {
            operand.again = fmt::format("convert_{}({})", traced.name(), operand.again);
        }
    }
    const std::string made = body_.unreplaced(call, std::move(parts));
    const std::string result = block_->declare(body_.type_of(&call), made);
    if (name == "select") {  // What it leaves out is discarded.
        const std::string zero = cast_as(result, "0");
        const std::string& mask = operands[2].again;
        operands[0].again = fmt::format("select({}, {}, {})", cast_as(result, operands[0].again), zero, mask);
        operands[1].again = fmt::format("select({}, {}, {})", zero, cast_as(result, operands[1].again), mask);
        operands.pop_back();
    }
    const std::string widened = traced == type   ? result
                                : type.lanes > 1 ? fmt::format("convert_{}({})", traced.name(), result)
                                                 : cast_as(operands[0].again + " * 1.0f", result);
    Value value = trace(site_of(call, name), result, widened, std::move(operands));
    value.again = result;
    return value;
}

/// With vectors, `?:` is select().
Value FloatExpression::add_choice(const clang::ConditionalOperator& choice) {
    const std::string mask = body_.hold(*block_, choice.getCond());
    Value yes = add_operand(choice.getTrueExpr());
    Value no = add_operand(choice.getFalseExpr());
    const std::string text = fmt::format("{} ? {} : {}", mask, yes.text, no.text);
    const std::string result = block_->declare(Block::type_of(text), text);
    yes.again = fmt::format("{} ? {} : {}", mask, cast_as(result, yes.again), cast_as(result, "0"));
    no.again = fmt::format("{} ? {} : {}", mask, cast_as(result, "0"), cast_as(result, no.again));
    return trace(site_of(choice, "select"), result, result, {std::move(yes), std::move(no)});
}

/// A conversion has no name, and a geometric function gets no type, since its lanes mean nothing.
Site FloatExpression::site_of(const clang::Expr& operation, const std::string& name) const {
    const auto* update = llvm::dyn_cast<clang::CompoundAssignOperator>(&operation);
    const bool computes = update != nullptr && !name.empty();
    const Number type(computes ? update->getComputationResultType() : operation.getType(), tree_);
    return {.line = tree_.line_of(operation.getExprLoc()),
            .builtin = name,
            .type = is_geometric(name) ? "" : type.name()};
}

Value FloatExpression::trace(Site site, std::string text, const std::string& computation,
                             std::vector<Value> operands) {
    Value value{std::move(text), block_->new_name(), block_->new_name()};
    site.constant = std::ssize(operands);
    std::string arguments = rewriting_.add_site(std::move(site)) + ", " + value.again;
    operands.resize(most_operands, {"0", "0"});
    for (const Value& operand : operands) {
        llvm::append_range(value.steps, operand.steps);
        arguments += fmt::format(", ({}), {}", operand.again, operand.origin);
    }
    value.steps.push_back({value.again, computation,
                           fmt::format("const uint {} = __CLARION_TRACE({})", value.origin, arguments)});
    return value;
}

Value FloatExpression::settle(Value value) {
    if (value.steps.empty()) return value;
    const std::string variable = block_->declare(Block::type_of(value.text), value.text);
    const std::string origin = block_->declare("uint", Origins::none);
    // The compiler may have taken another way to it, so the real value is the better one.
    if (value.steps.back().result == value.again) value.steps.back().computation = variable;
    std::string steps = "const size_t __clarion_order = __CLARION_ORDER; ";
    for (const auto& [result, computation, tracing] : value.steps)
        steps += fmt::format("{} {} = {}; {}; ", Block::type_of(computation), result, computation, tracing);
    block_->run(fmt::format("if (__builtin_expect(__CLARION_IS_SPECIAL({}), 0)) {{ {}{} = {}; }}", variable,
                            steps, origin, value.origin));
    return {variable, variable, origin};
}

}  // namespace clarion::checks::numeric
