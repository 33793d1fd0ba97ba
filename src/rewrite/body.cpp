#include "rewrite/body.hpp"

#include <llvm/Support/SaveAndRestore.h>

#include "rewrite/functions.hpp"
#include "rewrite/spacers.hpp"
#include "rewrite/splits.hpp"

namespace clarion::check {

BodyRewriter::BodyRewriter(Rewriting& rewriting, const clang::FunctionDecl& function,
                           std::size_t first_free_entry)
    : tree_(rewriting.tree),
      unit_(rewriting.unit),
      origins_(rewriting.origins),
      bounds_(rewriting.bounds),
      spacers_(spacers_in(*function.getBody(), tree_, rewriting.barriers)),
      function_(function),
      entries_(first_free_entry) {
    if (!tree_.checks().any()) return;
    divergence_.emplace(tree_, rewriting.barriers, unit_, function,
                        [this](Extent extent, const std::vector<const clang::Stmt*>& statements) {
                            return text(extent, statements);
                        });
}

std::vector<Edit> BodyRewriter::rewrite() {
    std::vector<Edit> edits;
    collect(function_.getBody(), edits);
    if (divergence_) {
        const Wrapping ends = divergence_->around_body();
        edits.insert(edits.begin(), ends.opening);
        edits.push_back(ends.closing);
    }
    return edits;
}

void BodyRewriter::collect(const clang::Stmt* statement, std::vector<Edit>& edits) {
    if (statement == nullptr) return;
    if (only_type_matters_) return collect_within(statement, edits);
    const bool needs_no_spacer =
        divergence_ && (divergence_->is_copying() || divergence_->delays(*statement));
    const auto spacer = needs_no_spacer ? spacers_.end() : spacers_.find(statement);
    const std::optional<Wrapping> vote = divergence_ ? divergence_->around(*statement) : std::nullopt;
    if (spacer != spacers_.end()) edits.push_back(spacer->second.opening);
    if (vote) edits.push_back(vote->opening);
    collect_within(statement, edits);
    if (vote) edits.push_back(vote->closing);
    if (spacer != spacers_.end()) edits.push_back(spacer->second.closing);
}

void BodyRewriter::collect_within(const clang::Stmt* statement, std::vector<Edit>& edits) {
    if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(statement)) {
        // A copy lies within the scope of the kernel's local memory, and uses that.
        if (divergence_ && divergence_->is_copying() && declares_shared(*group) &&
            llvm::is_contained(function_.getBody()->children(), group))
            edits.push_back({tree_.extent_of(group->getSourceRange()), ";"});
        for (const clang::Decl* declaration : group->decls()) collect_declaration(declaration, *group, edits);
        return;
    }
    if (const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(statement)) {
        const clang::Expr* value = exit->getRetValue();
        // The result's origin starts as null, and a bare 0 has no pointer's type to be held in.
        if (value != nullptr && value->getType()->isPointerType() && !tree_.is_null(value)) {
            edits.push_back({tree_.extent_of(value->getSourceRange()),
                             keep_origin(value, type_of(value), "*__clarion_result")});
            return;
        }
    }
    if (const auto* expression = llvm::dyn_cast<clang::Expr>(statement)) {
        if (std::optional<std::string> replaced = replacement(expression)) {
            edits.push_back(
                {tree_.extent_of(expression->IgnoreParenImpCasts()->getSourceRange()), std::move(*replaced)});
            return;
        }
    }
    const bool never_runs = llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::ConstantExpr>(statement);
    const llvm::SaveAndRestore within(only_type_matters_, only_type_matters_ || never_runs);
    for (const clang::Stmt* child : statement->children()) collect(child, edits);
}

void BodyRewriter::collect_declaration(const clang::Decl* declaration, const clang::DeclStmt& group,
                                       std::vector<Edit>& edits) {
    if (const auto* prototype = llvm::dyn_cast<clang::FunctionDecl>(declaration); tree_.is_users(prototype))
        edits.push_back(add_parameters(*prototype, tree_));
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable == nullptr) return;

    const clang::LangAS space = variable->getType().getAddressSpace();
    const clang::Expr* value = variable->getInit();
    if (space == clang::LangAS::opencl_local) {
        const std::size_t end = tree_.extent_of(group.getSourceRange()).end;
        edits.push_back(
            {{end, end}, fmt::format(" __CLARION_KNOW({}, {});", entries_++, origins_.of(*variable).text)});
    } else if (value != nullptr && origins_.follows(variable) && !only_type_matters_) {
        edits.push_back(
            {tree_.extent_of(value->getSourceRange()),
             keep_origin(value, Block::type_of(variable->getNameAsString()), origins_.shadow(variable))});
    } else if (variable->hasLocalStorage() && space != clang::LangAS::opencl_constant) {
        collect(value, edits);
    }
}

std::optional<std::string> BodyRewriter::replacement(const clang::Expr* expression) {
    const auto* call = llvm::dyn_cast<clang::CallExpr>(expression);
    if (call != nullptr && tree_.is_users(call->getDirectCallee())) return call_users(*call);
    if (only_type_matters_) return std::nullopt;

    if (call != nullptr) {
        if (is_barrier(*call)) return mark_barrier(*call);
        const std::vector<BuiltinSpan> spans = spans_of(*call);
        if (!spans.empty()) return guard_builtin(*call, spans);
    }
    const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(expression);
    if (choice != nullptr && choice->getType()->isPointerType()) return choose_pointer(*choice);

    const std::optional<Access> access = access_by(expression);
    if (!access) return std::nullopt;
    const clang::VarDecl* variable = origins_.followed_variable(access->lvalue);
    if (variable == nullptr || access->form != Access::Form::store)
        return guard_operator(expression, *access);
    const std::string name = variable->getNameAsString();
    return name + " =" +
           keep_origin(llvm::cast<clang::BinaryOperator>(expression)->getRHS(), Block::type_of(name),
                       origins_.shadow(variable));
}

std::string BodyRewriter::text(const clang::Expr* expression) {
    return text(tree_.extent_of(expression->getSourceRange()), {expression});
}

std::string BodyRewriter::text(Extent extent, const std::vector<const clang::Stmt*>& statements) {
    std::vector<Edit> edits;
    for (const clang::Stmt* statement : statements) collect(statement, edits);
    return tree_.text_of(extent, std::move(edits));
}

std::string BodyRewriter::type_of(const clang::Expr* expression) {
    const llvm::SaveAndRestore within(only_type_matters_, true);
    return Block::type_of(text(expression));
}

std::string BodyRewriter::hold(Block& block, const clang::Expr* expression) {
    return block.declare(type_of(expression), "(" + text(expression) + ")");
}

/// The shadow changes last, for the pointer's expression may still read through the old value.
std::string BodyRewriter::keep_origin(const clang::Expr* pointer, const std::string& type,
                                      const std::string& shadow) {
    Block block;
    const std::string value = block.declare(type, "(" + text(pointer) + ")");
    block.assign(shadow, origins_.of(pointer).text);
    return block.giving(value);
}

std::string BodyRewriter::choose_pointer(const clang::ConditionalOperator& choice) {
    Block block;
    const std::string first = block.declare("int", fmt::format("!!({})", text(choice.getCond())));
    const std::string value = block.declare(
        type_of(&choice),
        fmt::format("{} ? ({}) : ({})", first, text(choice.getTrueExpr()), text(choice.getFalseExpr())));
    block.assign(origins_.shadow(&choice),
                 fmt::format("{} ? {} : {}", first, origins_.of(choice.getTrueExpr()).text,
                             origins_.of(choice.getFalseExpr()).text));
    return block.giving(value);
}

}  // namespace clarion::check
