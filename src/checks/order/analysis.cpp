#include "checks/order/analysis.hpp"

#include <llvm/ADT/SetVector.h>

#include <map>
#include <set>

#include "rewrite/analysis/access_path.hpp"
#include "rewrite/analysis/builtins.hpp"

namespace clarion::checks::order {

namespace {

using namespace rewrite;

bool leads_to_memory(clang::QualType type) {
    return type->isPointerType() || type->isImageType();
}

/// Where each pointer or image variable goes, in a kernel and all that it calls, whatever the path taken.
class Flow {
public:
    Flow(const clang::FunctionDecl& kernel, const Tree& tree) : tree_(tree) {
        // Parents come first, so a name has been explained by the time that it is reached.
        walk_with_callees(kernel, [&](const clang::Stmt* statement) { visit(*statement); });
    }

    [[nodiscard]] ArgumentUse use_of(const clang::ParmVarDecl& parameter) const {
        ArgumentUse use{.is_restrict = parameter.getType().isRestrictQualified()};
        bool escapes = false;
        llvm::SetVector<const clang::ValueDecl*> reached;
        reached.insert(&parameter);
        for (std::size_t next = 0; next < reached.size(); ++next) {
            const auto found = variables_.find(reached[next]);
            if (found == variables_.end()) continue;
            use.written_out |= found->second.kinds;
            escapes |= found->second.escapes;
            reached.insert(found->second.copies.begin(), found->second.copies.end());
        }
        use.possible = use.written_out | (escapes ? plain_kinds | kinds_in_kernel_ : 0);
        use.is_trackable = !escapes || !parameter.getType()->isImageType();
        return use;
    }

private:
    struct Variable {
        Kinds kinds = 0;
        bool escapes = false;
        std::vector<const clang::ValueDecl*> copies;
    };

    /// The variable that the value is computed from, as in `p + 1` or `&p[i].x`; its name is then explained.
    Variable* source_of(const clang::Expr* value) {
        while (value != nullptr) {
            value = value->IgnoreParens();
            if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(value)) {
                explained_.insert(name);
                return &variables_[name->getDecl()];
            }
            value = operand_of(*value);
        }
        return nullptr;
    }

    [[nodiscard]] const clang::Expr* operand_of(const clang::Expr& value) const {
        const auto pointer_to = [&](const clang::Expr* lvalue) {
            const std::optional<AccessPath> path = path_of(lvalue, tree_);
            return path ? path->pointer : nullptr;
        };
        if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(&value)) {
            if (cast->getCastKind() == clang::CK_ArrayToPointerDecay) return pointer_to(cast->getSubExpr());
            return leads_to_memory(cast->getSubExpr()->getType()) ? cast->getSubExpr() : nullptr;
        }
        if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&value)) {
            if (unary->getOpcode() == clang::UO_AddrOf) return pointer_to(unary->getSubExpr());
            return unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
        }
        const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&value);
        if (binary == nullptr || !binary->isAdditiveOp()) return nullptr;
        return binary->getLHS()->getType()->isPointerType() ? binary->getLHS() : binary->getRHS();
    }

    void note_access(const clang::Expr* through, Kind kind) {
        kinds_in_kernel_ |= bit_of(kind);
        if (Variable* source = source_of(through)) source->kinds |= bit_of(kind);
    }

    void note_copy(const clang::Expr* value, const clang::Decl* target) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(target);
        if (variable == nullptr || !variable->hasLocalStorage() || !leads_to_memory(variable->getType()))
            return;
        if (Variable* source = source_of(value)) source->copies.push_back(variable);
    }

    void visit_call(const clang::CallExpr& call, const clang::FunctionDecl& callee) {
        if (tree_.is_users(&callee)) {
            const clang::FunctionDecl* definition = callee.getDefinition();
            if (definition == nullptr || is_kernel(definition)) return;
            for (const auto& [argument, parameter] : llvm::zip(call.arguments(), definition->parameters()))
                note_copy(argument, parameter);
            return;
        }
        const std::string name = callee.getNameAsString();
        for (const BuiltinSpan& span : spans_of(call))
            note_access(call.getArg(span.pointer), kind_of(name, writes(span.use)));
        if (const std::optional<Kind> kind = kind_of_image_call(call)) note_access(call.getArg(0), *kind);
        if (call.getNumArgs() > 0 && (name.starts_with("get_image_") || name == "prefetch"))
            source_of(call.getArg(0));
    }

    void visit(const clang::Stmt& statement) {
        if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
            for (const clang::Decl* declaration : group->decls()) {
                if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration))
                    note_copy(variable->getInit(), variable);
            }
        } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement)) {
            if (call->getDirectCallee() != nullptr) visit_call(*call, *call->getDirectCallee());
        } else if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&statement)) {
            if (!explained_.contains(name)) variables_[name->getDecl()].escapes = true;
        } else if (const auto* expression = llvm::dyn_cast<clang::Expr>(&statement)) {
            if (const std::optional<AccessOperator> access = access_by(expression))
                visit_operator(*expression, *access);
        }
    }

    void visit_operator(const clang::Expr& expression, const AccessOperator& access) {
        using Form = AccessOperator::Form;
        const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(access.lvalue->IgnoreParens());
        if (name == nullptr) {
            if (const std::optional<AccessPath> path = path_of(access.lvalue, tree_))
                note_access(path->pointer, access.form == Form::load ? Kind::read : Kind::write);
        } else if (access.form != Form::load) {
            explained_.insert(name);
            if (access.form == Form::store)
                note_copy(llvm::cast<clang::BinaryOperator>(expression).getRHS(), name->getDecl());
        }
    }

    const Tree& tree_;
    std::map<const clang::ValueDecl*, Variable> variables_;
    std::set<const clang::DeclRefExpr*> explained_;
    Kinds kinds_in_kernel_ = 0;
};

}  // namespace

Kind kind_of(llvm::StringRef builtin, bool writes) {
    if (builtin.starts_with("atom")) return writes ? Kind::atomic_write : Kind::atomic_read;
    return writes ? Kind::write : Kind::read;
}

std::optional<Kind> kind_of_image_call(const clang::CallExpr& call) {
    if (call.getDirectCallee() == nullptr || call.getNumArgs() < 2 ||
        !call.getArg(0)->getType()->isImageType())
        return std::nullopt;
    const std::string name = call.getDirectCallee()->getNameAsString();
    if (name.starts_with("read_image")) return Kind::read;
    return name.starts_with("write_image") ? std::optional(Kind::write) : std::nullopt;
}

std::vector<ArgumentUse> uses_of_parameters(const clang::FunctionDecl& kernel, const Tree& tree) {
    const Flow flow(kernel, tree);
    std::vector<ArgumentUse> uses;
    for (const clang::ParmVarDecl* parameter : kernel.parameters()) uses.push_back(flow.use_of(*parameter));
    return uses;
}

}  // namespace clarion::checks::order
