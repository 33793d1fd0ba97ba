// A format is judged as the program is rewritten. Only a call with a fault gets any code, which counts it if
// it runs.

#include "checks/printf_formats/format.hpp"
#include "rewrite/plugin.hpp"

namespace clarion::checks::printf_formats {

namespace {

using namespace rewrite;

bool is_choice_of_literals(const clang::Expr& expression) {
    const clang::Expr* written = expression.IgnoreParenCasts();
    if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(written))
        return is_choice_of_literals(*choice->getTrueExpr()) &&
               is_choice_of_literals(*choice->getFalseExpr());
    return llvm::isa<clang::StringLiteral, clang::PredefinedExpr>(written);
}

/// Adds each text that the expression may give. False if the source does not tell.
bool collect_formats(const clang::Expr& expression, const Tree& tree, std::vector<llvm::StringRef>& formats) {
    if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(expression.IgnoreParenCasts())) {
        return collect_formats(*choice->getTrueExpr(), tree, formats) &&
               collect_formats(*choice->getFalseExpr(), tree, formats);
    }
    const clang::Expr* value = expression.IgnoreParenCasts();
    if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(value)) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
        if (variable == nullptr || variable->getAnyInitializer() == nullptr ||
            !variable->getType().isConstant(tree.context()))
            return false;
        value = variable->getAnyInitializer()->IgnoreParenCasts();
    }
    const auto* literal = llvm::dyn_cast<clang::StringLiteral>(value);
    if (literal != nullptr) formats.push_back(literal->getBytes());
    return literal != nullptr;
}

Argument argument_of(const clang::Expr& expression, const Tree& tree) {
    const auto* vector = expression.getType()->getAs<clang::VectorType>();
    const clang::QualType lane = vector != nullptr ? vector->getElementType() : expression.getType();
    Argument argument{.size = tree.size_of(lane),
                      .lanes = vector != nullptr ? vector->getNumElements() : 1,
                      .type = tree.name_of(expression.IgnoreParenImpCasts()->getType())};
    if (lane->isIntegerType()) argument.kind = Argument::Kind::integer;
    if (lane->isRealFloatingType()) argument.kind = Argument::Kind::floating;
    if (lane->isPointerType())
        argument.kind =
            is_choice_of_literals(expression) ? Argument::Kind::string_literal : Argument::Kind::pointer;
    return argument;
}

/// Nothing where it depends on a format that is only known as the kernel runs.
std::optional<Verdict> verdict_on(const clang::CallExpr& call, const Tree& tree) {
    std::vector<llvm::StringRef> formats;
    if (!collect_formats(*call.getArg(0), tree, formats)) return std::nullopt;
    std::vector<Argument> arguments;
    for (const clang::Expr* argument : llvm::drop_begin(call.arguments()))
        arguments.push_back(argument_of(*argument, tree));
    const Verdict verdict = judge(formats.front(), arguments);
    const bool all_agree = llvm::all_of(
        formats, [&](llvm::StringRef format) { return judge(format, arguments).fault == verdict.fault; });
    return all_agree ? std::optional(verdict) : std::nullopt;
}

class Formats : public Plugin {
public:
    using Plugin::Plugin;

    bool watches(const clang::Expr& operation) override {
        const auto* call = llvm::dyn_cast<clang::CallExpr>(&operation);
        const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
        if (callee == nullptr || callee->getNameAsString() != "printf" || call->getNumArgs() == 0)
            return false;
        const std::optional<Verdict> verdict = verdict_on(*call, rewriting_.tree);
        return !verdict || !verdict->fault.empty();
    }

    /// The site has the fault as its type. The call still prints, unless it could crash.
    std::string guard_builtin(const clang::CallExpr& call,
                              std::span<const std::string> /*arguments*/) override {
        const std::optional<Verdict> verdict = verdict_on(call, rewriting_.tree);
        if (!verdict) return "(__clarion_note_omission(__clarion->report, __CLARION_UNKNOWN_FORMAT), 1)";
        const std::string site = rewriting_.add_site(
            {.line = rewriting_.tree.line_of(call.getBeginLoc()), .type = verdict->fault});
        return fmt::format(
            "(__clarion_count(__clarion->report, __clarion->launch, {}, __CLARION_BAD_FORMAT, "
            "__CLARION_NULL, "
            "0, 0, 0, __CLARION_POSITION), {:d})",
            site, !verdict->may_follow_pointer);
    }
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<Formats>(rewriting);
}

}  // namespace clarion::checks::printf_formats
