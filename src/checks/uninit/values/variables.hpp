#pragma once

#include <clang/Analysis/CFG.h>

#include <map>

#include "checks/uninit/values/links.hpp"
#include "rewrite/analysis/access_path.hpp"

namespace clarion::checks::uninit {

using Form = rewrite::AccessOperator::Form;

/// Whether a pointer to that space may lead to a private variable.
inline bool may_be_private(clang::LangAS space) {
    return !rewrite::is_shared(space) || space == clang::LangAS::opencl_generic;
}

inline clang::LangAS space_behind(const clang::Expr* pointer) {
    return pointer->getType()->getPointeeType().getAddressSpace();
}

/// Where the lvalue of a load, a store or an update lies. Lanes have no address, so their place is their
/// vector's.
struct Place {
    /// Nothing for an lvalue that lies in no variable and behind no pointer.
    static std::optional<Place> of(const rewrite::AccessOperator& access, const Tree& tree);

    /// With each offset in the variable that it may have.
    void for_each_offset(llvm::function_ref<void(std::uint64_t)> visit) const;
    [[nodiscard]] bool is_fixed() const { return variable != nullptr && indices.empty(); }

    struct Index {
        const clang::Expr* value = nullptr;
        std::uint64_t step = 0;
        std::uint64_t length = 0;
    };

    Form form = Form::load;
    const clang::Expr* lvalue = nullptr;
    const clang::VarDecl* variable = nullptr;
    const clang::Expr* name = nullptr;  ///< Of the variable, within the lvalue.
    const clang::Expr* pointer = nullptr;
    clang::LangAS space = clang::LangAS::Default;
    std::uint64_t offset = 0;    ///< In the variable, if all `indices` are 0.
    std::vector<Index> indices;  ///< Those that vary.
    std::uint64_t size = 0;
    Links links;  ///< From its bytes to the value's.
};

/// The private variables and parameters of a unit's functions, and the paths through those functions.
class Variables {
public:
    /// Marks would take too much of a work-item's stack beside a larger one.
    static constexpr std::uint64_t largest = 64 << 10;

    explicit Variables(const Tree& tree);

    /// Whether the analyses know its bytes. They do not know events, images, or what assembly writes.
    [[nodiscard]] bool follows(const clang::VarDecl* variable) const { return runs_.contains(variable); }
    [[nodiscard]] bool is_too_large(const clang::VarDecl& variable) const;

    /// Its bytes, or those of all of its variables, in the state of a data-flow analysis.
    [[nodiscard]] Run run_of(const clang::VarDecl* variable) const { return runs_.at(variable); }
    [[nodiscard]] Run run_of(const clang::FunctionDecl& function) const { return {0, sizes_.at(&function)}; }
    /// With those of each lane and each offset of a place in such a variable.
    void for_each_run(const Place& place, llvm::function_ref<void(Run)> visit) const;

    /// Whether it may be accessed other than by its name.
    [[nodiscard]] bool is_exposed(const clang::VarDecl* variable) const {
        return exposed_.contains(variable);
    }

    /// The variable, if the statement is a name that gives its address away.
    [[nodiscard]] const clang::VarDecl* exposed_by(const clang::Stmt& statement) const;

    /// Whether assembly or a vendor's function may write to a private variable through this pointer.
    [[nodiscard]] bool is_opaque(const clang::Expr& pointer) const { return opaque_.contains(&pointer); }

    /// The place of a load, a store or an update; null for another statement.
    [[nodiscard]] const Place* place_of(const clang::Stmt& operation) const;

    /// Facts only grow, so that solve() ends.
    class Analysis {
    public:
        /// Both change the state that a work-item has on its way, and give true if they learnt anything else.
        virtual bool at_entry(const clang::FunctionDecl& function, Bytes& state) = 0;
        virtual bool at(const clang::Stmt& statement, Bytes& state) = 0;

    protected:
        ~Analysis() = default;
    };
    enum class Direction { forward, backward };

    /// Takes the analysis over each declaration and subexpression, and each loop as it ends, until nothing
    /// changes. Where paths meet, so do their sets.
    void solve(Analysis& analysis, Direction direction) const;

private:
    struct Function {
        const clang::FunctionDecl* declaration = nullptr;
        std::unique_ptr<clang::CFG> graph;
    };

    void survey(const clang::FunctionDecl& function);
    void note_opaque(const clang::Stmt& statement, std::set<const clang::VarDecl*>& unseen);
    static bool sweep(const Function& function, std::vector<Bytes>& states, Analysis& analysis,
                      Direction direction);

    const Tree& tree_;
    std::vector<Function> functions_;
    std::map<const clang::VarDecl*, Run> runs_;
    std::map<const clang::FunctionDecl*, std::uint64_t> sizes_;
    std::map<const clang::Stmt*, Place> places_;
    std::map<const clang::Stmt*, const clang::VarDecl*> exposures_;
    std::set<const clang::VarDecl*> exposed_;
    std::set<const clang::Expr*> opaque_;
};

}  // namespace clarion::checks::uninit
