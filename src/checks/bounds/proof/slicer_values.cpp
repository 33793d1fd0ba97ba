#include <llvm/Support/SaveAndRestore.h>

#include "checks/bounds/proof/slicer.hpp"

namespace clarion::checks::bounds {

namespace {

using namespace rewrite;

constexpr int most_substitutions = 3;

bool is_integer(Type type) {
    return type.bits != 0 && !type.is_pointer;
}

std::optional<Op> op_for(clang::BinaryOperatorKind kind) {
    switch (kind) {
        case clang::BO_Add: return Op::add;
        case clang::BO_Sub: return Op::subtract;
        case clang::BO_Mul: return Op::multiply;
        case clang::BO_Div: return Op::divide;
        case clang::BO_Rem: return Op::remainder;
        case clang::BO_Shl: return Op::shift_left;
        case clang::BO_Shr: return Op::shift_right;
        case clang::BO_And: return Op::bit_and;
        case clang::BO_Or: return Op::bit_or;
        case clang::BO_Xor: return Op::bit_xor;
        default: return std::nullopt;
    }
}

/// Whether its value is 0 or 1, and its node tells for which work-items.
bool is_test(const clang::Expr* expression) {
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(expression);
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(expression);
    return expression->getType()->isIntegerType() &&
           ((binary != nullptr && (binary->isComparisonOp() || binary->isLogicalOp())) ||
            (unary != nullptr && unary->getOpcode() == clang::UO_LNot));
}

/// Without the conversions that keep 0 apart from all else.
const clang::Expr* tested_in(const clang::Expr* expression) {
    expression = expression->IgnoreParens();
    const auto* cast = llvm::dyn_cast<clang::CastExpr>(expression);
    const bool keeps_truth =
        cast != nullptr &&
        (cast->getCastKind() == clang::CK_IntegralToBoolean ||
         (cast->getCastKind() == clang::CK_IntegralCast && cast->getSubExpr()->getType()->isBooleanType()));
    return keeps_truth ? tested_in(cast->getSubExpr()) : expression;
}

}  // namespace

/// A bool in a buffer may hold any byte.
Type Slicer::type_of(clang::QualType type) const {
    if (!type->isPointerType() && !type->isIntegerType()) return {};
    const std::uint64_t bits = 8 * tree_.size_of(type);
    if (bits > 64 || type->isBitIntType()) throw Unsliceable{};
    return {static_cast<std::uint8_t>(bits), type->isSignedIntegerOrEnumerationType(), type->isPointerType()};
}

Node Slicer::value(const clang::Expr* expression) {
    expression = expression->IgnoreParens();
    const Type type = type_of(expression->getType());
    if (is_integer(type)) {
        if (const std::optional<std::int64_t> number = tree_.constant_value(expression))
            return constant(*number, type);
    }
    if (const std::optional<AccessOperator> access = access_by(expression)) {
        if (access->form == AccessOperator::Form::load)
            return read(accessed(access->lvalue, true, false), expression->getType());
        if (access->form != AccessOperator::Form::store) return update(*expression, access->lvalue, true);
        return write(accessed(access->lvalue, false, true),
                     value(llvm::cast<clang::BinaryOperator>(expression)->getRHS()));
    }
    if (expression->isGLValue()) return after(all_of(place(expression, nullptr).address), type);
    if (branch_at(expression)) return choice(*expression);
    if (const auto* conversion = llvm::dyn_cast<clang::CastExpr>(expression)) return cast(*conversion);
    if (const auto* operation = llvm::dyn_cast<clang::UnaryOperator>(expression)) return unary(*operation);
    if (const auto* operation = llvm::dyn_cast<clang::BinaryOperator>(expression)) return binary(*operation);
    if (const auto* made = llvm::dyn_cast<clang::CallExpr>(expression)) return call(*made);
    if (const auto* list = llvm::dyn_cast<clang::InitListExpr>(expression)) return initialiser(*list);
    if (llvm::isa<clang::MemberExpr>(expression))
        return read(place(expression, nullptr), expression->getType());
    if (!llvm::isa<clang::FloatingLiteral, clang::DeclRefExpr, clang::ImplicitValueInitExpr,
                   clang::AsTypeExpr, clang::ConditionalOperator, clang::ShuffleVectorExpr,
                   clang::ConvertVectorExpr, clang::CompoundLiteralExpr, clang::ConstantExpr,
                   clang::StringLiteral>(expression))
        throw Unsliceable{};
    return unknown(*expression);
}

Node Slicer::unknown(const clang::Expr& expression) {
    Nodes parts;
    for (const clang::Stmt* part : expression.children())
        parts.push_back(value(llvm::cast<clang::Expr>(part)));
    return after(std::move(parts), type_of(expression.getType()));
}

/// `?:`, `&&` or `||`.
Node Slicer::choice(const clang::Expr& expression) {
    const Type type = type_of(expression.getType());
    if (const auto* either = llvm::dyn_cast<clang::ConditionalOperator>(&expression))
        return make(Op::choose, type, condition_of(expression, either->getCond()),
                    value(either->getTrueExpr()), value(either->getFalseExpr()));
    const auto& logic = llvm::cast<clang::BinaryOperator>(expression);
    Node first = condition_of(expression, logic.getLHS());
    Node second = condition(logic.getRHS());
    return logic.getOpcode() == clang::BO_LAnd
               ? make(Op::choose, type, std::move(first), std::move(second), constant(0, type))
               : make(Op::choose, type, std::move(first), constant(1, type), std::move(second));
}

Node Slicer::cast(const clang::CastExpr& conversion) {
    const clang::Expr* operand = conversion.getSubExpr();
    const Type type = type_of(conversion.getType());
    switch (conversion.getCastKind()) {
        case clang::CK_ArrayToPointerDecay: return address_of(operand);
        case clang::CK_IntegralCast: return make(Op::convert, type, value(operand));
        case clang::CK_IntegralToBoolean:
        case clang::CK_FloatingToBoolean:
        case clang::CK_PointerToBoolean: return make(Op::convert, type, condition(operand));
        case clang::CK_NoOp: return value(operand);
        case clang::CK_BitCast:
        case clang::CK_AddressSpaceConversion:
            return type.is_pointer && operand->getType()->isPointerType() ? value(operand)
                                                                          : unknown(conversion);
        default: return unknown(conversion);
    }
}

Node Slicer::unary(const clang::UnaryOperator& operation) {
    const clang::Expr* operand = operation.getSubExpr();
    const Type type = type_of(operation.getType());
    if (operation.getOpcode() == clang::UO_AddrOf) return address_of(operand);
    if (!is_integer(type)) return unknown(operation);
    switch (operation.getOpcode()) {
        case clang::UO_Plus: return value(operand);
        case clang::UO_Minus: return make(Op::subtract, type, constant(0, type), value(operand));
        case clang::UO_Not: return make(Op::subtract, type, constant(-1, type), value(operand));
        case clang::UO_LNot: return make(Op::negation, type, condition(operand));
        default: return unknown(operation);
    }
}

Node Slicer::binary(const clang::BinaryOperator& operation) {
    if (operation.isComparisonOp()) return comparison(operation);
    Node left = value(operation.getLHS());
    Node right = value(operation.getRHS());
    if (operation.isCommaOp()) return in_turn(all_of(std::move(left), std::move(right)));
    if (operation.getType()->isPointerType() && operation.getRHS()->getType()->isPointerType()) {
        if (operation.HasSideEffects(context_)) throw Unsliceable{};
        std::swap(left, right);
    }
    return arithmetic(operation.getOpcode(), operation.getType(), std::move(left), std::move(right));
}

Node Slicer::arithmetic(clang::BinaryOperatorKind kind, clang::QualType type, Node left, Node right) {
    const std::optional<Op> op = op_for(kind);
    if (type->isPointerType()) {
        const auto step = static_cast<std::int64_t>(tree_.size_of(type->getPointeeType()));
        return advanced(std::move(left), std::move(right), op == Op::add ? step : -step);
    }
    if (op && type->isIntegerType() && is_integer(left.type) && is_integer(right.type))
        return make(*op, type_of(type), std::move(left), std::move(right));
    return after(all_of(std::move(left), std::move(right)), type_of(type));
}

Node Slicer::comparison(const clang::BinaryOperator& operation) {
    const clang::BinaryOperatorKind kind = operation.getOpcode();
    const bool is_reversed = kind == clang::BO_GT || kind == clang::BO_LE;
    if (!operation.getLHS()->getType()->isIntegerType() || !operation.getRHS()->getType()->isIntegerType() ||
        (is_reversed && operation.HasSideEffects(context_)))
        return operation.getType()->isIntegerType() ? make(Op::convert, type_of(operation.getType()),
                                                           after(unknown(operation).operands, truth))
                                                    : unknown(operation);
    Node test = make(operation.isEqualityOp() ? Op::equal : Op::less, type_of(operation.getType()),
                     value(operation.getLHS()), value(operation.getRHS()));
    if (is_reversed) std::swap(test.operands[0], test.operands[1]);
    const bool is_negated = kind == clang::BO_NE || kind == clang::BO_LE || kind == clang::BO_GE;
    return is_negated ? make(Op::negation, type_of(operation.getType()), std::move(test)) : test;
}

/// Of a struct it follows the members that are given.
Node Slicer::initialiser(const clang::InitListExpr& list) {
    const clang::QualType type = list.getType();
    if (!type->isStructureType()) return unknown(list);
    const Place record = whole(add_variable(type), type);
    Nodes nodes{make(Op::clobber, {}, record.address)};
    for (const auto& [field, given] :
         llvm::zip(type->getAsRecordDecl()->getDefinition()->fields(), list.inits()))
        nodes.push_back(write(member_of(record.address, *field), value(given)));
    nodes.push_back(record.address);
    return in_turn(std::move(nodes));
}

/// Its value is 0 or 1.
Node Slicer::condition(const clang::Expr* expression) {
    expression = tested_in(expression);
    if (is_test(expression)) return value(expression);
    if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenLValueCasts())) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
        const clang::Expr* lasting = variable != nullptr ? flow_->lasting_value_of(*variable) : nullptr;
        if (lasting != nullptr && is_test(tested_in(lasting)) && substitutions_ < most_substitutions) {
            const llvm::SaveAndRestore deeper(substitutions_, substitutions_ + 1);
            return condition(lasting);
        }
    }
    Node tested = value(expression);
    if (!expression->getType()->isIntegerType() || !is_integer(tested.type))
        return after(all_of(std::move(tested)), truth);
    const Node zero = constant(0, tested.type);
    return make(Op::negation, truth, make(Op::equal, truth, std::move(tested), zero));
}

Node Slicer::condition_of(const clang::Stmt& branch, const clang::Expr* expression) {
    Node test = condition(expression);
    if (flow_->may_split_group(branch)) test = make(Op::agreed, truth, std::move(test));
    return flow_->may_be_overruled(branch) ? after(all_of(std::move(test)), truth) : test;
}

}  // namespace clarion::checks::bounds
