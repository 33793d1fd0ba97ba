#include "checks/numeric/number.hpp"

#include <fmt/core.h>

#include <bit>

namespace clarion::checks::numeric {

Number::Number(clang::QualType type, const rewrite::Tree& tree) {
    if (const auto* vector = type->getAs<clang::VectorType>()) {
        lanes = vector->getNumElements();
        type = vector->getElementType();
    }
    if (!type->isRealType() || type->isBooleanType() || tree.size_of(type) > 8) return;
    size = tree.size_of(type);
    kind = type->isRealFloatingType()    ? Kind::floating
           : type->isSignedIntegerType() ? Kind::signed_integer
                                         : Kind::unsigned_integer;
}

std::string Number::name() const {
    constexpr std::array integers{"char", "short", "int", "long"};
    constexpr std::array floats{"", "half", "float", "double"};
    return fmt::format("{}{}{}", kind == Kind::unsigned_integer ? "u" : "",
                       (is_floating() ? floats : integers).at(std::countr_zero(size)),
                       lanes > 1 ? std::to_string(lanes) : "");
}

bool holds_floats(clang::QualType type) {
    const clang::Type* element = type->getBaseElementTypeUnsafe();
    const clang::RecordDecl* record = element->getAsRecordDecl();
    if (record == nullptr) return element->hasFloatingRepresentation();
    return llvm::any_of(record->fields(),
                        [](const clang::FieldDecl* field) { return holds_floats(field->getType()); });
}

bool is_constant(const clang::Expr* expression, const rewrite::Tree& tree) {
    return expression->isEvaluatable(tree.context(), holds_floats(expression->getType())
                                                         ? clang::Expr::SE_AllowUndefinedBehavior
                                                         : clang::Expr::SE_NoSideEffects);
}

llvm::StringRef builtin_called_by(const clang::Expr* expression, const rewrite::Tree& tree) {
    const auto* call = llvm::dyn_cast<clang::CallExpr>(expression);
    const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    return callee != nullptr && !tree.is_users(callee) ? callee->getName() : "";
}

}  // namespace clarion::checks::numeric
