#include "rewrite/body.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/SaveAndRestore.h>

#include "rewrite/functions.hpp"
#include "rewrite/spacers.hpp"

namespace clarion::rewrite {

namespace {

/// `N ? 8 / N : 1` has to stay a constant, since it may give an array its length.
bool never_runs(const clang::Stmt* statement, const Tree& tree) {
    const auto* expression = llvm::dyn_cast<clang::Expr>(statement);
    return llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::ConstantExpr>(statement) ||
           (expression != nullptr && branch_at(expression) && tree.constant_value(expression));
}

/// Without its parentheses, which may be those of a built-in macro such as as_int(). Only where all of it is
/// within a macro, as with INT_MIN, do they stay.
Extent bare_extent(const clang::Expr* expression, const Tree& tree) {
    const auto is_in_text = [&](const clang::Expr* part) {
        const clang::SourceManager& sources = tree.context().getSourceManager();
        const auto range = clang::CharSourceRange::getTokenRange(part->getSourceRange());
        const auto characters = clang::Lexer::makeFileCharRange(range, sources, tree.context().getLangOpts());
        return characters.isValid() && sources.isWrittenInMainFile(characters.getBegin());
    };
    const clang::Expr* bare = expression->IgnoreParenImpCasts();
    if (is_in_text(bare)) return tree.extent_of(bare->getSourceRange());
    while (const auto* outer = llvm::dyn_cast<clang::ParenExpr>(expression->IgnoreImpCasts())) {
        if (is_in_text(outer)) break;
        expression = outer->getSubExpr();
    }
    return tree.extent_of(expression->getSourceRange());
}

/// The global or local pointer that the statement converts to a generic one, or null.
const clang::Expr* made_generic_by(const clang::Stmt* statement, const Tree& tree) {
    const auto* cast = llvm::dyn_cast<clang::CastExpr>(statement);
    if (cast == nullptr || cast->getCastKind() != clang::CK_AddressSpaceConversion || tree.is_null(cast))
        return nullptr;
    const clang::QualType pointee = cast->getSubExpr()->getType()->getPointeeType();
    return !pointee.isNull() && is_global_or_local(pointee.getAddressSpace()) ? cast->getSubExpr() : nullptr;
}

}  // namespace

BodyRewriter::BodyRewriter(Rewriting& rewriting, const clang::FunctionDecl& function,
                           std::size_t first_free_entry)
    : rewriting_(rewriting),
      tree_(rewriting.tree),
      provenances_(rewriting.provenances),
      spacers_(spacers_in(*function.getBody(), tree_, rewriting.barriers)),
      function_(function),
      entries_(first_free_entry) {}

std::vector<Edit> BodyRewriter::rewrite() {
    const Plugin::Copier copier = [this](Extent extent, const std::vector<const clang::Stmt*>& statements) {
        const llvm::SaveAndRestore within(is_copying_, true);
        return text(extent, statements);
    };
    for (const auto& plugin : rewriting_.plugins) plugin->enter(function_, copier);
    std::vector<Edit> edits;
    collect(function_.getBody(), edits);
    for (const auto& plugin : rewriting_.plugins) {
        if (const std::optional<Wrapping> ends = plugin->leave()) {
            edits.insert(edits.begin(), ends->opening);
            edits.push_back(ends->closing);
        }
    }
    return edits;
}

void BodyRewriter::collect(const clang::Stmt* statement, std::vector<Edit>& edits) {
    if (statement == nullptr) return;
    if (only_type_matters_) return collect_within(statement, edits);
    std::vector<Wrapping> wrappings;
    for (const auto& plugin : rewriting_.plugins) {
        if (std::optional<Wrapping> wrapping = plugin->around(*statement))
            wrappings.push_back(std::move(*wrapping));
    }
    const auto spacer = spacers_.find(statement);
    if (spacer != spacers_.end() && !is_copying_ &&
        std::ranges::none_of(wrappings, &Wrapping::needs_no_spacer))
        wrappings.insert(wrappings.begin(), spacer->second);
    std::ranges::stable_sort(wrappings, {}, &Wrapping::is_innermost);
    for (const Wrapping& wrapping : wrappings) edits.push_back(wrapping.opening);
    collect_within(statement, edits);
    for (const Wrapping& wrapping : llvm::reverse(wrappings)) edits.push_back(wrapping.closing);
}

void BodyRewriter::collect_within(const clang::Stmt* statement, std::vector<Edit>& edits) {
    if (!only_type_matters_) {
        if (const auto destination = destinations_.extract(statement)) {
            const auto* value = llvm::cast<clang::Expr>(statement);
            const Extent extent = bare_extent(value, tree_);
            std::vector<Edit> inner;
            collect_within(value, inner);
            edits.push_back(
                {extent, send(value, tree_.text_of(extent, std::move(inner)), destination.mapped())});
            return;
        }
        note_destinations(*statement);
    }
    if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(statement)) {
        // A copy lies within the scope of the kernel's local memory, and uses that.
        if (is_copying_ && declares_shared(*group) &&
            llvm::is_contained(function_.getBody()->children(), group))
            edits.push_back({tree_.extent_of(group->getSourceRange()), ";"});
        for (const clang::Decl* declaration : group->decls()) collect_declaration(declaration, *group, edits);
        return;
    }
    if (const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(statement)) {
        const clang::Expr* value = exit->getRetValue();
        // The result's provenance starts as null, and a bare 0 has no pointer's type to be held in.
        if (value != nullptr && provenances_.tracks(value->getType()) && !tree_.is_null(value)) {
            edits.push_back({tree_.extent_of(value->getSourceRange()),
                             keep_provenance(value, type_of(value), "*__clarion_result")});
            return;
        }
    }
    if (const auto* expression = llvm::dyn_cast<clang::Expr>(statement)) {
        if (std::optional<std::string> replaced = replacement(expression)) {
            edits.push_back({bare_extent(expression, tree_), std::move(*replaced)});
            return;
        }
    }
    if (const clang::Expr* pointer = only_type_matters_ ? nullptr : made_generic_by(statement, tree_)) {
        std::ignore = provenances_.of(pointer);  // For any_unknown(), which the macro goes by.
        edits.push_back({bare_extent(pointer, tree_), " __CLARION_TO_BE_GENERIC(" + operand(pointer) + ")"});
        return;
    }
    const llvm::SaveAndRestore within(only_type_matters_, only_type_matters_ || never_runs(statement, tree_));
    for (const clang::Stmt* child : statement->children()) collect(child, edits);
}

void BodyRewriter::collect_declaration(const clang::Decl* declaration, const clang::DeclStmt& group,
                                       std::vector<Edit>& edits) {
    if (const auto* prototype = llvm::dyn_cast<clang::FunctionDecl>(declaration); tree_.is_users(prototype))
        edits.push_back(add_parameters(*prototype, rewriting_));
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable == nullptr) return;

    const clang::LangAS space = variable->getType().getAddressSpace();
    const clang::Expr* value = variable->getInit();
    if (space == clang::LangAS::opencl_local && rewriting_.instrumentation.has(Need::provenance)) {
        const std::size_t end = tree_.extent_of(group.getSourceRange()).end;
        edits.push_back(
            {{end, end},
             fmt::format(" __CLARION_KNOW({}, {});", entries_++, provenances_.of(*variable).text)});
    } else if (value != nullptr && provenances_.follows(variable) && !only_type_matters_) {
        edits.push_back({tree_.extent_of(value->getSourceRange()),
                         keep_provenance(value, Block::type_of(variable->getNameAsString()),
                                         provenances_.variable_for(variable))});
    } else if (variable->hasLocalStorage() && space != clang::LangAS::opencl_constant) {
        collect(value, edits);
    }
    if (only_type_matters_) return;
    for (const auto& plugin : rewriting_.plugins) {
        if (std::optional<Edit> edit = plugin->on_declaration(*variable)) edits.push_back(std::move(*edit));
    }
}

std::optional<std::string> BodyRewriter::plugins_replacement(const clang::Expr* expression) {
    if (only_type_matters_) return std::nullopt;
    const bool is_resumed = expression == unreplaced_;
    if (const auto part = parts_.find(expression); !is_resumed && part != parts_.end()) return part->second;
    const llvm::SaveAndRestore asked(plugins_asked_, is_resumed ? plugins_asked_ : 0);
    while (plugins_asked_ < rewriting_.plugins.size()) {
        Plugin& plugin = *rewriting_.plugins[plugins_asked_++];
        if (std::optional<std::string> replaced = plugin.replace(*expression, *this)) return replaced;
    }
    return std::nullopt;
}

std::optional<std::string> BodyRewriter::replacement(const clang::Expr* expression) {
    if (std::optional<std::string> replaced = plugins_replacement(expression)) return replaced;
    const auto* call = llvm::dyn_cast<clang::CallExpr>(expression);
    if (call != nullptr && tree_.is_users(call->getDirectCallee())) return call_users(*call);
    // A plug-in may have given event_t another meaning, which the built-ins do not know.
    if (only_type_matters_ && call != nullptr && call->getType()->isEventT()) return "((event_t)0)";
    if (only_type_matters_) return std::nullopt;

    if (call != nullptr) {
        if (is_barrier(*call)) return rewrite_barrier(*call);
        const std::vector<BuiltinSpan> spans = spans_of(*call);
        if (!spans.empty() || is_watched(*call)) return rewrite_builtin(*call, spans);
    }
    const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(expression);
    if (choice != nullptr && provenances_.tracks(choice->getType())) return choose_pointer(*choice);

    const std::optional<AccessOperator> access = access_by(expression);
    if (!access) return std::nullopt;
    const clang::VarDecl* variable = provenances_.followed_variable(access->lvalue);
    if (variable == nullptr || access->form != AccessOperator::Form::store)
        return rewrite_operator(expression, *access);
    const std::string name = variable->getNameAsString();
    return name + " =" +
           keep_provenance(llvm::cast<clang::BinaryOperator>(expression)->getRHS(), Block::type_of(name),
                           provenances_.variable_for(variable));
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
    return Block::type_of(text(bare_extent(expression, tree_), {expression}));
}

std::string BodyRewriter::operand(const clang::Expr* expression) {
    return "(" + text(bare_extent(expression, tree_), {expression}) + ")";
}

std::string BodyRewriter::unreplaced(const clang::Expr& expression, Parts parts) {
    const llvm::SaveAndRestore within(unreplaced_, &expression);
    const llvm::SaveAndRestore with(parts_, std::move(parts));
    std::vector<Edit> edits;
    collect_within(&expression, edits);
    return "(" + tree_.text_of(bare_extent(&expression, tree_), std::move(edits)) + ")";
}

std::string BodyRewriter::assign(const clang::Expr& operation, const Action& action) {
    return *rewrite_operator(&operation, *access_by(&operation), action);
}

/// The companion changes last, for the pointer's expression may still read through the old value.
std::string BodyRewriter::keep_provenance(const clang::Expr* pointer, const std::string& type,
                                          const std::string& companion) {
    Block block;
    const std::string value = block.declare(type, "(" + text(pointer) + ")");
    block.assign(companion, provenances_.of(pointer).text);
    return block.giving(value);
}

std::string BodyRewriter::choose_pointer(const clang::ConditionalOperator& choice) {
    Block block;
    const std::string first = block.declare("int", fmt::format("!!({})", text(choice.getCond())));
    // Each step may number a variable, and compilers evaluate a call's arguments in different orders.
    const std::string no = text(choice.getFalseExpr());
    const std::string yes = text(choice.getTrueExpr());
    const std::string value =
        block.declare(type_of(&choice), fmt::format("{} ? ({}) : ({})", first, yes, no));
    const std::string of_no = provenances_.of(choice.getFalseExpr()).text;
    const std::string of_yes = provenances_.of(choice.getTrueExpr()).text;
    block.assign(provenances_.variable_for(&choice), fmt::format("{} ? {} : {}", first, of_yes, of_no));
    return block.giving(value);
}

bool BodyRewriter::is_watched(const clang::CallExpr& call) {
    return llvm::any_of(rewriting_.plugins, [&](const auto& plugin) { return plugin->watches(call); });
}

}  // namespace clarion::rewrite
