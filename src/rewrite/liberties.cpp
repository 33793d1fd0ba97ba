#include "rewrite/liberties.hpp"

#include <algorithm>

#include "rewrite/builtins.hpp"
#include "rewrite/layout.hpp"

namespace clarion::check {

namespace {

bool may_write_shared(const clang::Expr* operand) {
    if (!operand->getType()->isPointerType()) return false;
    const clang::QualType pointee = operand->getType()->getPointeeType();
    return !pointee.isConstQualified() && is_shared(pointee.getAddressSpace()) &&
           pointee.getAddressSpace() != clang::LangAS::opencl_constant;
}

bool writes_unseen(const clang::CallExpr& call, const Tree& tree) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr || tree.is_users(callee) || !spans_of(call).empty() || is_barrier(call))
        return false;
    return !only_looks_at_pointers(*callee) && std::ranges::any_of(call.arguments(), may_write_shared);
}

/// An address may also go in as a number, so whatever claims to change memory counts.
bool writes_unseen(const clang::GCCAsmStmt& assembly) {
    for (unsigned index = 0; index < assembly.getNumClobbers(); ++index) {
        if (assembly.getClobber(index) == "memory") return true;
    }
    const auto is_in_memory = [](const clang::Expr* output) {
        return is_shared(output->getType().getAddressSpace());
    };
    return llvm::any_of(assembly.inputs(), may_write_shared) ||
           llvm::any_of(assembly.outputs(), is_in_memory);
}

/// Memory may be seen as elements of this type, whatever it was declared with.
void note_other_view(clang::QualType element, const Tree& tree, Liberties& liberties) {
    const clang::LangAS space = element.getAddressSpace();
    if (element->isVoidType() || !is_shared(space)) return;
    const std::uint64_t granule = granule_of(element, tree.context());
    if (space != clang::LangAS::opencl_local)
        liberties.global_granule = std::min(liberties.global_granule, granule);
    if (space == clang::LangAS::opencl_local || space == clang::LangAS::opencl_generic)
        liberties.local_granule = std::min(liberties.local_granule, granule);
}

void note_pointer_cast(const clang::CastExpr& cast, const Tree& tree, Liberties& liberties) {
    if (!cast.getType()->isPointerType() || tree.is_null(&cast)) return;
    const clang::QualType target = cast.getType()->getPointeeType();
    const clang::QualType source = cast.getSubExpr()->getType();
    const bool from_number = cast.getCastKind() == clang::CK_IntegralToPointer;
    if (!is_shared(target.getAddressSpace()) || !(from_number || source->isPointerType())) return;
    if (cast.getCastKind() == clang::CK_LValueToRValue) return;

    const bool may_be_global = target.getAddressSpace() != clang::LangAS::opencl_local;
    if (may_be_global && may_write_shared(&cast))
        liberties.drops_const |= from_number || source->getPointeeType().isConstQualified();
    const bool keeps_type =
        !from_number && tree.context().hasSameUnqualifiedType(source->getPointeeType(), target);
    if (!keeps_type) note_other_view(target, tree, liberties);
}

void note_member(const clang::MemberExpr& member, const Tree& tree, Liberties& liberties) {
    const auto* field = llvm::dyn_cast<clang::FieldDecl>(member.getMemberDecl());
    if (field != nullptr && field->getParent()->isUnion() && member.getType()->isPointerType())
        note_other_view(member.getType()->getPointeeType(), tree, liberties);
}

}  // namespace

Liberties liberties_of(const Tree& tree) {
    Liberties liberties;
    const auto visit = [&](const clang::Stmt* statement) {
        if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(statement)) {
            note_pointer_cast(*cast, tree, liberties);
        } else if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(statement)) {
            note_member(*member, tree, liberties);
        } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(statement)) {
            liberties.writes_unseen |= writes_unseen(*call, tree);
        } else if (const auto* assembly = llvm::dyn_cast<clang::GCCAsmStmt>(statement)) {
            liberties.writes_unseen |= writes_unseen(*assembly);
        }
    };
    for (const clang::FunctionDecl* function : tree.functions()) {
        if (function->doesThisDeclarationHaveABody()) walk(function->getBody(), visit);
    }
    return liberties;
}

}  // namespace clarion::check
