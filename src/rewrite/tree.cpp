#include "rewrite/tree.hpp"

#include <clang/AST/Attr.h>
#include <clang/Lex/Lexer.h>
#include <fmt/core.h>
#include <llvm/ADT/SetVector.h>

#include <algorithm>

#include "rewrite/analysis/layout.hpp"
#include "rewrite/parse/clang_versions.hpp"

namespace clarion::rewrite {

namespace {

/// Clang ends `(float4)(x)`, and whatever ends with that, before its last parenthesis.
std::size_t balanced_end(const std::string& text, std::size_t begin, std::size_t end,
                         const clang::ASTContext& context) {
    clang::Lexer lexer({}, context.getLangOpts(), text.data(), text.data() + begin,
                       text.data() + text.size());
    const auto position = [&] { return static_cast<std::size_t>(lexer.getBufferLocation() - text.data()); };
    clang::Token token;
    int open = 0;
    for (bool is_last = false; !is_last && (position() < end || open > 0);) {
        is_last = lexer.LexFromRawLexer(token);
        open += (token.is(clang::tok::l_paren) ? 1 : 0) - (token.is(clang::tok::r_paren) ? 1 : 0);
    }
    return position();
}

}  // namespace

std::vector<const clang::FunctionDecl*> Tree::functions() const {
    std::vector<const clang::FunctionDecl*> found;
    for (const clang::Decl* declaration : context_.getTranslationUnitDecl()->decls()) {
        const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
        if (is_users(function)) found.push_back(function);
    }
    return found;
}

bool Tree::is_users(const clang::FunctionDecl* function) const {
    if (function == nullptr) return false;
    // A prototype that nothing will define names one of the driver's functions.
    const clang::FunctionDecl* own = function->getDefinition();
    if (own == nullptr && compile_only_ && !function->hasAttr<clang::AsmLabelAttr>())
        own = function->getFirstDecl();
    return own != nullptr && !function->isImplicit() && !own->isImplicit() &&
           context_.getSourceManager().isInMainFile(function->getLocation());
}

Extent Tree::extent_of(clang::SourceRange range) const {
    const clang::SourceManager& sources = context_.getSourceManager();
    // Clang takes the parentheses of the macro in `(float4)INFINITY` for a literal's, and ends within them.
    if (sources.getFileLoc(range.getBegin()) != sources.getFileLoc(range.getEnd()) &&
        sources.isMacroBodyExpansion(range.getEnd()))
        range.setEnd(sources.getExpansionRange(range.getEnd()).getEnd());
    const clang::CharSourceRange characters = clang::Lexer::makeFileCharRange(
        clang::CharSourceRange::getTokenRange(range), sources, context_.getLangOpts());
    if (characters.isInvalid() || !sources.isWrittenInMainFile(characters.getBegin())) {
        throw Unsupported(fmt::format("the rewriter cannot edit a built-in macro on line {}",
                                      line_of(range.getBegin()).number));
    }
    const std::size_t begin = sources.getFileOffset(characters.getBegin());
    return {begin,
            balanced_end(source_.text_to_parse, begin, sources.getFileOffset(characters.getEnd()), context_)};
}

Extent Tree::extent_of(const clang::Stmt& statement) const {
    Extent extent = extent_of(statement.getSourceRange());
    const std::size_t next = source_.text.find_first_not_of(" \t\r\n", extent.end);
    if (next != std::string::npos && source_.text[next] == ';') extent.end = next + 1;
    return extent;
}

std::optional<Extent> Tree::extent_of_named_sampler(const clang::CallExpr& call, unsigned position) const {
    const auto is_displaced = [&](const clang::Expr* argument) {
        return argument->getType()->isSamplerT() && context_.getSourceManager().isBeforeInTranslationUnit(
                                                        argument->getBeginLoc(), call.getBeginLoc());
    };
    if (!is_displaced(call.getArg(position))) return std::nullopt;
    // The name lies between the commas, which are found from the arguments before it.
    const std::string& text = source_.text_to_parse;
    std::size_t begin = text.find('(', extent_of(call.getCallee()->getSourceRange()).end) + 1;
    for (const clang::Expr* earlier : llvm::ArrayRef(call.getArgs(), position))
        begin = text.find(',', is_displaced(earlier) ? begin : extent_of(earlier->getSourceRange()).end) + 1;
    const bool is_last = position + 1 == call.getNumArgs();
    return Extent{begin, is_last ? extent_of(call.getRParenLoc()).begin : text.find(',', begin)};
}

std::size_t Tree::start_of(const clang::Stmt& block) const {
    std::size_t start = extent_of(block.getBeginLoc()).end;
    while (std::string_view(source_.text).substr(start).starts_with("\n#"))
        start = source_.text.find('\n', start + 1);
    return start;
}

std::string Tree::unroll_pragma_of(const clang::Stmt& loop) const {
    const auto found = source_.unroll_pragmas.find(extent_of(loop.getBeginLoc()).begin);
    return found != source_.unroll_pragmas.end() ? found->second : "";
}

std::string Tree::text_of(Extent extent, std::vector<Edit> edits) const {
    std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return edit.extent.begin; });
    std::string text;
    std::size_t copied = extent.begin;
    for (const Edit& edit : edits) {
        if (edit.extent.begin < copied)
            continue;  // An initialiser for a range of elements recurs in the tree.
        text.append(source_.text, copied, edit.extent.begin - copied).append(edit.text);
        copied = edit.extent.end;
    }
    return text.append(source_.text, copied, extent.end - copied);
}

SourceLine Tree::line_of(clang::SourceLocation location) const {
    const clang::SourceManager& sources = context_.getSourceManager();
    const std::size_t line = sources.getSpellingLineNumber(sources.getFileLoc(location));
    return line >= 1 && line <= source_.lines.size() ? source_.lines[line - 1] : SourceLine{};
}

std::string Tree::name_of(clang::QualType type) const {
    clang::PrintingPolicy policy = context_.getPrintingPolicy();
    policy.AnonymousTagLocations = false;
    clang::Qualifiers dropped;
    return context_.getUnqualifiedArrayType(type, dropped).getAsString(policy);
}

std::uint64_t Tree::size_of(clang::QualType type) const {
    if (type->isIncompleteType()) return 1;
    return std::max<std::int64_t>(context_.getTypeSizeInChars(type).getQuantity(), 1);
}

std::uint64_t Tree::alignment_of(clang::QualType type) const {
    return type->isIncompleteType() ? 1 : context_.getTypeAlignInChars(type).getQuantity();
}

MemoryObject Tree::describe(std::string name, clang::QualType element) const {
    return {std::move(name),
            rewrite::name_of(element.getAddressSpace()),
            element->isIncompleteType() ? "bytes" : name_of(element),
            size_of(element),
            element.isConstQualified() || element.getAddressSpace() == clang::LangAS::opencl_constant,
            granule_of(element, context_)};
}

std::optional<std::int64_t> Tree::constant_value(const clang::Expr* expression) const {
    clang::Expr::EvalResult result;
    if (!expression->EvaluateAsInt(result, context_)) return std::nullopt;
    return static_cast<std::int64_t>(result.Val.getInt().extOrTrunc(64).getZExtValue());
}

bool Tree::is_null(const clang::Expr* pointer) const {
    return pointer->IgnoreParenCasts()->isNullPointerConstant(
               context_, clang::Expr::NPC_NeverValueDependent) != clang::Expr::NPCK_NotNull;
}

std::string Tree::address_of(const std::string& pointer, clang::LangAS space) const {
    // A pointer's number may change as it becomes generic, so where any may, all do.
    const bool as_generic =
        context_.getLangOpts().OpenCLGenericAddressSpace && space != clang::LangAS::opencl_constant;
    if (as_generic && is_global_or_local(space))
        return fmt::format("__CLARION_GENERIC_ADDRESS(__{}, ({}))", rewrite::name_of(space), pointer);
    return fmt::format("(size_t){}({})", as_generic ? "(const volatile void*)" : "", pointer);
}

void walk(const clang::Stmt* statement, llvm::function_ref<void(const clang::Stmt*)> visit) {
    if (statement == nullptr) return;
    visit(statement);
    for (const clang::Stmt* child : statement->children()) walk(child, visit);
}

void walk_with_callees(const clang::FunctionDecl& function,
                       llvm::function_ref<void(const clang::Stmt*)> visit) {
    llvm::SetVector<const clang::FunctionDecl*> reached;
    reached.insert(&function);
    for (std::size_t next = 0; next < reached.size();) {
        walk(reached[next++]->getBody(), [&](const clang::Stmt* statement) {
            visit(statement);
            const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
            const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
            if (callee != nullptr && callee->getDefinition() != nullptr)
                reached.insert(callee->getDefinition());
        });
    }
}

bool is_kernel(const clang::FunctionDecl* function) {
    return function->getMostRecentDecl()->hasAttr<KernelAttribute>();
}

bool is_shared(clang::LangAS space) {
    return space != clang::LangAS::opencl_private && space != clang::LangAS::Default;
}

bool is_global_or_local(clang::LangAS space) {
    return space == clang::LangAS::opencl_global || space == clang::LangAS::opencl_local;
}

const clang::VarDecl* variable_at(const clang::Stmt* part) {
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(part);
    return name != nullptr ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
}

bool declares_shared(const clang::DeclStmt& group) {
    return llvm::any_of(group.decls(), [](const clang::Decl* declaration) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
        return variable != nullptr && is_shared(variable->getType().getAddressSpace());
    });
}

std::string name_of(clang::LangAS space) {
    switch (space) {
        case clang::LangAS::opencl_global: return "global";
        case clang::LangAS::opencl_constant: return "constant";
        case clang::LangAS::opencl_local: return "local";
        case clang::LangAS::opencl_generic: return "generic";
        default: return "private";
    }
}

}  // namespace clarion::rewrite
