#include "rewrite/analysis/access_path.hpp"

#include <algorithm>

namespace clarion::rewrite {

namespace {

const clang::Expr* decayed_array(const clang::Expr* pointer) {
    const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(pointer->IgnoreParens());
    return cast != nullptr && cast->getCastKind() == clang::CK_ArrayToPointerDecay
               ? cast->getSubExpr()->IgnoreParens()
               : nullptr;
}

/// The length that an index into the array must stay below. Nothing where programs go past it on purpose:
/// `matrix[0][n]` for a flat view, and a struct's last member declared with one element.
std::optional<std::uint64_t> binding_length(const clang::Expr* array, const Tree& tree) {
    const clang::ConstantArrayType* type = tree.context().getAsConstantArrayType(array->getType());
    if (type == nullptr) return std::nullopt;
    const std::uint64_t length = type->getSize().getZExtValue();
    if (const auto* row = llvm::dyn_cast<clang::ArraySubscriptExpr>(array)) {
        if (tree.constant_value(row->getIdx()) == 0) return std::nullopt;
    }
    if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(array); member != nullptr && length <= 1) {
        const auto* field = llvm::cast<clang::FieldDecl>(member->getMemberDecl());
        const auto fields = field->getParent()->fields();
        if (field->getFieldIndex() + 1 == std::distance(fields.begin(), fields.end())) return std::nullopt;
    }
    return length;
}

/// Adds the outermost step of `lvalue` to the path, or its root. Gives what remains to take apart.
const clang::Expr* take_subscript(const clang::ArraySubscriptExpr& lvalue, AccessPath& path,
                                  const Tree& tree) {
    const clang::Expr* base = lvalue.getBase()->IgnoreParens();
    if (const auto* vector = base->getType()->getAs<clang::VectorType>()) {
        path.steps.push_back({"", lvalue.getIdx(), base, vector->getNumElements(), true});
        return base;
    }
    if (const clang::Expr* array = decayed_array(base)) {
        if (const auto length = binding_length(array, tree)) {
            path.steps.push_back({"", lvalue.getIdx(), array, *length});
            return array;
        }
    }
    path.pointer = base;
    path.pointer_index = lvalue.getIdx();
    return nullptr;
}

const clang::Expr* take_step(const clang::Expr* lvalue, AccessPath& path, const Tree& tree) {
    const auto through = [&](const clang::Expr* base, bool is_arrow) -> const clang::Expr* {
        if (is_arrow) path.pointer = base;
        return is_arrow ? nullptr : base;
    };
    if (const auto* subscript = llvm::dyn_cast<clang::ArraySubscriptExpr>(lvalue))
        return take_subscript(*subscript, path, tree);
    if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(lvalue)) {
        const std::string name = member->getMemberDecl()->getNameAsString();
        if (!name.empty()) path.steps.push_back({"." + name});  // An anonymous union has none.
        return through(member->getBase(), member->isArrow());
    }
    if (const auto* lanes = llvm::dyn_cast<clang::ExtVectorElementExpr>(lvalue)) {
        llvm::SmallVector<unsigned> selected;
        lanes->getEncodedElementAccess(selected);
        path.steps.push_back({.member = "." + lanes->getAccessor().getName().str(),
                              .within_vector = true,
                              .lanes = {selected.begin(), selected.end()}});
        return through(lanes->getBase(), lanes->isArrow());
    }
    path.literal = llvm::dyn_cast<clang::StringLiteral>(lvalue);
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(lvalue)) {
        if (unary->getOpcode() == clang::UO_Deref) path.pointer = unary->getSubExpr();
    } else if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(lvalue)) {
        path.variable = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
    }
    return nullptr;
}

}  // namespace

std::optional<AccessPath> path_of(const clang::Expr* lvalue, const Tree& tree) {
    AccessPath path;
    while (lvalue != nullptr) lvalue = take_step(lvalue->IgnoreParens(), path, tree);
    if (path.variable == nullptr && path.literal == nullptr && path.pointer == nullptr) return std::nullopt;
    std::ranges::reverse(path.steps);
    return path;
}

std::optional<std::uint64_t> offset_in_variable(const clang::Expr* lvalue, const Tree& tree) {
    std::uint64_t offset = 0;
    while (lvalue != nullptr) {
        lvalue = lvalue->IgnoreParens();
        if (llvm::isa<clang::DeclRefExpr>(lvalue)) return offset;
        const auto* member = llvm::dyn_cast<clang::MemberExpr>(lvalue);
        const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(lvalue);
        const std::int64_t index =
            element != nullptr ? tree.constant_value(element->getIdx()).value_or(-1) : -1;
        if (member != nullptr && !member->isArrow()) {
            offset += tree.context().getFieldOffset(member->getMemberDecl()) / 8;
            lvalue = member->getBase();
        } else if (index >= 0) {
            offset += static_cast<std::uint64_t>(index) * tree.size_of(element->getType());
            lvalue = decayed_array(element->getBase());
        } else {
            break;
        }
    }
    return std::nullopt;
}

std::optional<AccessOperator> access_by(const clang::Expr* expression) {
    using Form = AccessOperator::Form;
    if (const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(expression)) {
        if (cast->getCastKind() == clang::CK_LValueToRValue)
            return AccessOperator{Form::load, cast->getSubExpr()};
    } else if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(expression)) {
        if (binary->isAssignmentOp())
            return AccessOperator{binary->isCompoundAssignmentOp() ? Form::update : Form::store,
                                  binary->getLHS()};
    } else if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(expression)) {
        if (unary->isIncrementDecrementOp()) return AccessOperator{Form::step, unary->getSubExpr()};
    } else if (llvm::isa<clang::ExtVectorElementExpr, clang::ArraySubscriptExpr>(expression)) {
        // `p[i].xx` is no lvalue, so Clang puts no load around it.
        if (expression->isPRValue()) return AccessOperator{Form::load, expression};
    }
    return std::nullopt;
}

}  // namespace clarion::rewrite
