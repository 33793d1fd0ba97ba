#include "rewrite/plugin.hpp"

namespace clarion::checks::numeric {

namespace {

using namespace rewrite;

bool is_never_zero(const clang::Expr& divisor, const Tree& tree) {
    clang::Expr::EvalResult result;
    if (!divisor.EvaluateAsRValue(result, tree.context()) || result.HasSideEffects) return false;
    const auto is_nonzero = [](const clang::APValue& value) { return value.isInt() && value.getInt() != 0; };
    if (!result.Val.isVector()) return is_nonzero(result.Val);
    for (unsigned lane = 0; lane < result.Val.getVectorLength(); ++lane) {
        if (!is_nonzero(result.Val.getVectorElt(lane))) return false;
    }
    return true;
}

/// `count /= 0.5f` is a division of floats, whatever `count` is.
clang::QualType computed_type(const clang::BinaryOperator& operation) {
    const auto* update = llvm::dyn_cast<clang::CompoundAssignOperator>(&operation);
    return update != nullptr ? update->getComputationResultType() : operation.getType();
}

class Divisions : public Plugin {
public:
    using Plugin::Plugin;

    bool watches(const clang::Expr& operation) override {
        constexpr std::array divisions{clang::BO_Div, clang::BO_Rem, clang::BO_DivAssign,
                                       clang::BO_RemAssign};
        const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&operation);
        return binary != nullptr && llvm::is_contained(divisions, binary->getOpcode()) &&
               computed_type(*binary)->hasIntegerRepresentation() &&
               !is_never_zero(*binary->getRHS(), rewriting_.tree);
    }

    std::string on_arithmetic(const clang::BinaryOperator& operation, const std::string& /*left*/,
                              const std::string& right) override {
        const clang::QualType divisor = operation.getRHS()->IgnoreParenImpCasts()->getType();
        const std::string site =
            rewriting_.add_site({.line = rewriting_.tree.line_of(operation.getOperatorLoc()),
                                 .builtin = operation.getOpcodeStr().str(),
                                 .type = divisor->isVectorType() ? rewriting_.tree.name_of(divisor) : ""});
        return fmt::format("__CLARION_CHECK_DIVISOR({}, {}, {})", site, right,
                           divisor->isVectorType() ? "any" : "(bool)");
    }
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<Divisions>(rewriting);
}

}  // namespace clarion::checks::numeric
