#pragma once

#include "rewrite/tree.hpp"

namespace clarion::check {

/// What is true of a whole unit, and lets checks that cannot fail be left out.
class Survey {
public:
    /// Throws Unsupported.
    explicit Survey(const Tree& tree);

    /// Whether a pointer to that space could lack that alignment.
    [[nodiscard]] bool may_be_misaligned(clang::LangAS space, std::uint64_t alignment) const;

    /// Whether a kernel's arguments and local variables are all the memory there is in that space. If not,
    /// a pointer of unknown origin may rightly point elsewhere.
    [[nodiscard]] bool knows_all_of(clang::LangAS space) const;

    [[nodiscard]] bool has_global_variables() const { return has_global_variables_; }

private:
    void note_variable(const clang::Decl* declaration);
    void note_cast(const clang::CastExpr& cast);

    struct RaisedAlignment {
        clang::LangAS space;
        std::uint64_t from;
        std::uint64_t to;
    };

    const Tree& tree_;
    std::vector<RaisedAlignment> casts_;
    std::set<clang::LangAS> spaces_with_variables_;
    bool has_global_variables_ = false;  ///< That a kernel may change.
};

}  // namespace clarion::check
