#pragma once

#include "rewrite/tree.hpp"

namespace clarion::rewrite {

/// What is true of a whole unit, and lets checks that cannot fail be left out.
class Survey {
public:
    /// Throws Unsupported.
    explicit Survey(const Tree& tree);

    /// Whether a pointer to that space could lack that alignment.
    [[nodiscard]] bool may_be_misaligned(clang::LangAS space, std::uint64_t alignment) const;

    /// Whether a kernel's arguments and local variables are all the memory there is in that space. If not,
    /// a pointer of unknown provenance may rightly point elsewhere.
    [[nodiscard]] bool knows_all_of(clang::LangAS space) const;

    [[nodiscard]] bool has_global_variables() const { return has_global_variables_; }
    [[nodiscard]] const Aliasing& aliasing() const { return aliasing_; }

private:
    void note_variable(const clang::Decl* declaration);
    void note_cast(const clang::CastExpr& cast);
    void note_call(const clang::CallExpr& call);
    void note_aliasing(const clang::Stmt& statement);
    void note_other_view(clang::QualType element);

    struct RaisedAlignment {
        clang::LangAS space;
        std::uint64_t from;
        std::uint64_t to;
    };

    const Tree& tree_;
    std::vector<RaisedAlignment> casts_;
    std::set<clang::LangAS> spaces_with_variables_;
    Aliasing aliasing_;
    bool has_global_variables_ = false;  ///< That a kernel may change.
};

}  // namespace clarion::rewrite
