#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

#include <stdexcept>

#include "rewrite/parse/preprocess.hpp"

namespace clarion::rewrite {

/// The source holds something that cannot be rewritten. The text completes "not checked, because ...".
class Unsupported : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Offsets in the preprocessed text.
struct Extent {
    std::size_t begin = 0;
    std::size_t end = 0;
};

struct Edit {
    Extent extent;
    std::string text;
};

/// Edits that go before and after all others within a statement.
struct Wrapping {
    Edit opening;
    Edit closing;
    bool needs_no_spacer = false;  ///< It replaces a jump by one that passes no barrier.
    bool is_innermost = false;     ///< Nothing may come between it and the statement.
};

inline Wrapping wrap(Extent extent, std::string opening, std::string closing) {
    return {{{extent.begin, extent.begin}, std::move(opening)},
            {{extent.end, extent.end}, std::move(closing)}};
}

/// A parsed unit together with its text.
class Tree {
public:
    Tree(clang::ASTContext& context, const Preprocessed& source, const RewriteRequest& request)
        : context_(context), source_(source), compile_only_(request.compile_only) {}

    [[nodiscard]] clang::ASTContext& context() const { return context_; }
    [[nodiscard]] bool is_linked_later() const { return compile_only_; }

    /// Every declaration of a function at file scope that the user wrote, in order.
    [[nodiscard]] std::vector<const clang::FunctionDecl*> functions() const;

    /// Whether the user defines the function, here or in another unit. Those gain parameters.
    [[nodiscard]] bool is_users(const clang::FunctionDecl* function) const;

    /// Whether a function may call this kernel.
    [[nodiscard]] bool may_be_called(const clang::FunctionDecl& kernel) const {
        return compile_only_ || kernel.isReferenced();
    }

    [[nodiscard]] Extent extent_of(clang::SourceRange range) const;
    /// With its semicolon.
    [[nodiscard]] Extent extent_of(const clang::Stmt& statement) const;

    /// For an argument that names a sampler of program scope. Clang's tree has the sampler's initialiser in
    /// its place, and given that instead of the name, NVIDIA's driver reads the wrong pixels.
    [[nodiscard]] std::optional<Extent> extent_of_named_sampler(const clang::CallExpr& call,
                                                                unsigned position) const;
    /// Where statements can be put first in a block: behind the pragmas that have to open it.
    [[nodiscard]] std::size_t start_of(const clang::Stmt& block) const;
    /// `#pragma unroll 4` or its like, which the text leaves out. Empty if the loop had none.
    [[nodiscard]] std::string unroll_pragma_of(const clang::Stmt& loop) const;
    [[nodiscard]] Extent whole() const { return {0, source_.text.size()}; }
    [[nodiscard]] std::string text_of(Extent extent, std::vector<Edit> edits = {}) const;
    [[nodiscard]] SourceLine line_of(clang::SourceLocation location) const;

    /// Without qualifiers, and under the name that the user gave it.
    [[nodiscard]] std::string name_of(clang::QualType type) const;
    /// 1 for void and other incomplete types.
    [[nodiscard]] std::uint64_t size_of(clang::QualType type) const;
    [[nodiscard]] std::uint64_t alignment_of(clang::QualType type) const;
    [[nodiscard]] MemoryObject describe(std::string name, clang::QualType element) const;

    [[nodiscard]] std::optional<std::int64_t> constant_value(const clang::Expr* expression) const;
    [[nodiscard]] bool is_null(const clang::Expr* pointer) const;

    /// OpenCL C for the address in `pointer` as a size_t, comparable among pointers to one object.
    [[nodiscard]] std::string address_of(const std::string& pointer, clang::LangAS space) const;

private:
    clang::ASTContext& context_;
    const Preprocessed& source_;
    bool compile_only_;
};

/// Calls `visit` for the statement and everything within it, parents first.
void walk(const clang::Stmt* statement, llvm::function_ref<void(const clang::Stmt*)> visit);

/// The same for the function's body, and those of all that it may call in this unit.
void walk_with_callees(const clang::FunctionDecl& function,
                       llvm::function_ref<void(const clang::Stmt*)> visit);

bool is_kernel(const clang::FunctionDecl* function);

/// Whether other work-items may reach memory in that space.
bool is_shared(clang::LangAS space);

bool is_global_or_local(clang::LangAS space);

/// Null unless that very node is a variable's name: it looks through no parentheses and no casts.
const clang::VarDecl* variable_at(const clang::Stmt* part);

/// Whether it declares something that is not private, and so must exist only once.
bool declares_shared(const clang::DeclStmt& group);

/// "global", "constant", "local", "private" or "generic".
std::string name_of(clang::LangAS space);

}  // namespace clarion::rewrite
