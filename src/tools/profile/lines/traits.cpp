#include "tools/profile/lines/traits.hpp"

#include <set>

#include "rewrite/analysis/access_path.hpp"
#include "rewrite/analysis/builtins.hpp"
#include "rewrite/analysis/control_flow.hpp"
#include "rewrite/analysis/opaque.hpp"
#include "tools/profile/lines/sites.hpp"

namespace clarion::tools::profile::lines {

namespace {

using namespace rewrite;

bool may_be_global(clang::LangAS space) {
    return space == clang::LangAS::opencl_global || space == clang::LangAS::opencl_generic;
}

bool holds_global_pointer(clang::QualType type) {
    const clang::Type* element = type->getBaseElementTypeUnsafe();
    if (element->isPointerType()) return may_be_global(element->getPointeeType().getAddressSpace());
    const clang::RecordDecl* record = element->getAsRecordDecl();
    return record != nullptr && llvm::any_of(record->fields(), [](const clang::FieldDecl* field) {
               return holds_global_pointer(field->getType());
           });
}

/// A pointer that comes from a buffer, or from a number, could lead past the copies to the program's memory.
class PointerOrigins {
public:
    void note(const clang::Stmt& statement) {
        if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(&statement)) {
            const auto* field = llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl());
            is_foreign_ |=
                field != nullptr && field->getParent()->isUnion() && holds_global_pointer(field->getType());
        }
        if (const auto* reinterpreted = llvm::dyn_cast<clang::AsTypeExpr>(&statement))
            is_foreign_ |= holds_global_pointer(reinterpreted->getType());
        const auto* cast = llvm::dyn_cast<clang::CastExpr>(&statement);
        if (cast == nullptr) return;
        if (cast->getCastKind() == clang::CK_IntegralToPointer)
            is_foreign_ |= holds_global_pointer(cast->getType()) && !has_address_in(*cast);
        // `(global int**)buffer`, which also leads to every such load through a generic pointer.
        is_foreign_ |= cast->getCastKind() == clang::CK_BitCast && leads_to_pointer(cast->getType()) &&
                       !leads_to_pointer(cast->getSubExpr()->getType());
    }

    void note(const clang::ParmVarDecl& argument) {
        const clang::QualType type = argument.getType();
        if (!type->isPointerType()) {
            is_foreign_ |= holds_global_pointer(type);
        } else if (type->getPointeeType().getAddressSpace() != clang::LangAS::opencl_local) {
            is_foreign_ |= leads_to_pointer(type);
        }
    }

    [[nodiscard]] bool may_be_foreign() const { return is_foreign_; }

private:
    static bool leads_to_pointer(clang::QualType type) {
        return type->isPointerType() && holds_global_pointer(type->getPointeeType());
    }

    /// As where a pointer is rounded up.
    static bool has_address_in(const clang::Expr& number) {
        bool found = false;
        walk(&number, [&](const clang::Stmt* part) {
            const auto* cast = llvm::dyn_cast<clang::CastExpr>(part);
            found |= cast != nullptr && cast->getCastKind() == clang::CK_PointerToIntegral;
        });
        return found;
    }

    bool is_foreign_ = false;
};

/// Those of its parts whose values nothing uses.
std::vector<const clang::Stmt*> discarded_in(const clang::Stmt& statement) {
    if (const auto* block = llvm::dyn_cast<clang::CompoundStmt>(&statement))
        return {block->body_begin(), block->body_end()};
    const std::optional<Branch> branch = branch_at(&statement);
    if (!branch || llvm::isa<clang::Expr>(statement)) return {};
    return is_loop(&statement) ? std::vector{branch->chosen.back()} : branch->chosen;
}

bool may_listen(const clang::CallExpr& call, bool is_discarded) {
    const std::string name = call.getDirectCallee()->getNameAsString();
    if (name.ends_with("_fence")) return true;
    return name.starts_with("atom") && llvm::any_of(spans_of(call), [&](const BuiltinSpan& span) {
               return may_be_global(
                          call.getArg(span.pointer)->getType()->getPointeeType().getAddressSpace()) &&
                      (!is_discarded || span.use == Use::compare_exchange);
           });
}

bool is_collective(const clang::FunctionDecl& builtin) {
    const std::string name = builtin.getNameAsString();
    return name == "barrier" || (name.find("group") != std::string::npos && !name.starts_with("get_"));
}

std::uint32_t traits_of_call(const clang::CallExpr& call, const clang::FunctionDecl& callee,
                             bool is_discarded, const Tree& tree) {
    if (tree.is_users(&callee)) return callee.hasBody() ? 0U : calls_other_units;
    return (may_listen(call, is_discarded) ? listens : 0U) | (is_collective(callee) ? cooperates : 0U);
}

std::uint32_t traits_of_variable(clang::QualType type) {
    const bool is_local = (type->isPointerType() ? type->getPointeeType() : type).getAddressSpace() ==
                          clang::LangAS::opencl_local;
    const bool is_shared = type.getAddressSpace() == clang::LangAS::opencl_global && !type.isConstQualified();
    return (is_local ? cooperates : 0U) | (is_shared ? uses_variables : 0U);
}

bool reads_volatile_global(const clang::Expr& expression) {
    const std::optional<AccessOperator> access = access_by(&expression);
    return access && access->form != AccessOperator::Form::store &&
           access->lvalue->getType().isVolatileQualified() &&
           may_be_global(access->lvalue->getType().getAddressSpace());
}

}  // namespace

std::uint32_t traits_of(const clang::FunctionDecl& function, const Tree& tree) {
    std::uint32_t traits = first_opaque_access(function, tree).empty() ? 0U : listens;
    PointerOrigins origins;
    if (is_kernel(&function)) {
        for (const clang::ParmVarDecl* argument : function.parameters()) origins.note(*argument);
    }
    std::set<const clang::Stmt*> discarded;
    walk_with_callees(function, [&](const clang::Stmt* statement) {
        origins.note(*statement);
        for (const clang::Stmt* part : discarded_in(*statement)) discarded.insert(part);
        const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
        if (const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr) {
            traits |= traits_of_call(*call, *callee, discarded.contains(call), tree);
        } else if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(statement)) {
            traits |= traits_of_variable(name->getDecl()->getType());
        } else if (const auto* expression = llvm::dyn_cast<clang::Expr>(statement)) {
            if (reads_volatile_global(*expression)) traits |= listens;
        }
    });
    return traits | (origins.may_be_foreign() ? follows_stored_pointers : 0U);
}

bool leaves_a_mark(const clang::CallExpr& call) {
    if (call.getDirectCallee() == nullptr) return false;
    const std::string name = call.getDirectCallee()->getNameAsString();
    return name == "printf" || (name.find("write") != std::string::npos &&
                                llvm::any_of(call.arguments(), [](const clang::Expr* argument) {
                                    return argument->getType()->isImageType();
                                }));
}

}  // namespace clarion::tools::profile::lines
