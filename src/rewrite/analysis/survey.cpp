#include "rewrite/analysis/survey.hpp"

#include <algorithm>

#include "rewrite/analysis/builtins.hpp"
#include "rewrite/analysis/layout.hpp"
#include "rewrite/analysis/opaque.hpp"

namespace clarion::rewrite {

Survey::Survey(const Tree& tree) : tree_(tree) {
    const auto visit = [&](const clang::Stmt* statement) {
        if (llvm::isa<clang::BlockExpr>(statement)) {
            throw Unsupported("its program uses blocks, which the rewriter does not handle");
        }
        if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(statement)) note_cast(*cast);
        if (const auto* call = llvm::dyn_cast<clang::CallExpr>(statement)) note_call(*call);
        if (llvm::isa<clang::StringLiteral>(statement))
            spaces_with_variables_.insert(clang::LangAS::opencl_constant);
        if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(statement)) {
            for (const clang::Decl* declaration : group->decls()) note_variable(declaration);
        }
    };
    for (const clang::Decl* declaration : tree.context().getTranslationUnitDecl()->decls()) {
        note_variable(declaration);
        if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration))
            walk(variable->getInit(), visit);
    }
    for (const clang::FunctionDecl* function : tree.functions()) {
        if (!function->doesThisDeclarationHaveABody()) continue;
        walk(function->getBody(), visit);
        walk(function->getBody(), [&](const clang::Stmt* statement) { note_aliasing(*statement); });
    }
}

void Survey::note_variable(const clang::Decl* declaration) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable == nullptr || variable->getType()->isSamplerT()) return;
    const clang::QualType type = variable->getType();
    spaces_with_variables_.insert(type.getAddressSpace());
    has_global_variables_ |=
        type.getAddressSpace() == clang::LangAS::opencl_global && !type.isConstQualified();
}

void Survey::note_cast(const clang::CastExpr& cast) {
    if (!cast.getType()->isPointerType()) return;
    const clang::QualType source = cast.getSubExpr()->getType();
    const clang::QualType target = cast.getType()->getPointeeType();
    std::uint64_t from = 1;
    if (source->isPointerType()) {
        from = tree_.alignment_of(source->getPointeeType());
    } else if (cast.getCastKind() != clang::CK_IntegralToPointer) {
        return;
    }
    const std::uint64_t to = tree_.alignment_of(target);
    if (from < to) casts_.push_back({target.getAddressSpace(), from, to});
}

/// vloada_half4() asks more of its pointer than the type does, as if it cast it.
void Survey::note_call(const clang::CallExpr& call) {
    for (const BuiltinSpan& span : spans_of(call)) {
        const clang::QualType element = call.getArg(span.pointer)->getType()->getPointeeType();
        const std::uint64_t from = tree_.alignment_of(element);
        if (span.aligned_to > 1) casts_.push_back({element.getAddressSpace(), from, from * span.aligned_to});
    }
}

/// Memory may be seen as elements of this type, whatever it was declared with.
void Survey::note_other_view(clang::QualType element) {
    const clang::LangAS space = element.getAddressSpace();
    if (element->isVoidType() || !is_shared(space)) return;
    const std::uint64_t granule = granule_of(element, tree_.context());
    if (space != clang::LangAS::opencl_local)
        aliasing_.global_granule = std::min(aliasing_.global_granule, granule);
    if (space == clang::LangAS::opencl_local || space == clang::LangAS::opencl_generic)
        aliasing_.local_granule = std::min(aliasing_.local_granule, granule);
}

void Survey::note_aliasing(const clang::Stmt& statement) {
    aliasing_.writes_opaquely |= may_write_opaquely(statement, tree_);
    if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(&statement)) {
        const auto* field = llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl());
        if (field != nullptr && field->getParent()->isUnion() && member->getType()->isPointerType())
            note_other_view(member->getType()->getPointeeType());
    }
    const auto* cast = llvm::dyn_cast<clang::CastExpr>(&statement);
    if (cast == nullptr || !cast->getType()->isPointerType() || tree_.is_null(cast)) return;
    const clang::QualType target = cast->getType()->getPointeeType();
    const clang::QualType source = cast->getSubExpr()->getType();
    const bool from_number = cast->getCastKind() == clang::CK_IntegralToPointer;
    if (!(from_number || source->isPointerType()) || cast->getCastKind() == clang::CK_LValueToRValue) return;

    if (target.getAddressSpace() != clang::LangAS::opencl_local && may_write_shared(cast))
        aliasing_.drops_const |= from_number || source->getPointeeType().isConstQualified();
    if (from_number || !tree_.context().hasSameUnqualifiedType(source->getPointeeType(), target))
        note_other_view(target);
}

bool Survey::may_be_misaligned(clang::LangAS space, std::uint64_t alignment) const {
    if (alignment == 1) return false;
    // A buffer that wraps host memory starts wherever that does: malloc() gives 16 bytes, an offset less.
    const bool may_be_buffer = space != clang::LangAS::opencl_local && space != clang::LangAS::opencl_private;
    if (tree_.is_linked_later() || (may_be_buffer && alignment >= 16)) return true;
    return std::ranges::any_of(casts_, [&](const RaisedAlignment& cast) {
        const bool same_space =
            cast.space == space || tree_.context().getLangOpts().OpenCLGenericAddressSpace;
        return same_space && cast.from < alignment && alignment <= cast.to;
    });
}

bool Survey::knows_all_of(clang::LangAS space) const {
    const bool has_variables = spaces_with_variables_.contains(space);
    switch (space) {
        case clang::LangAS::opencl_local: return true;
        case clang::LangAS::opencl_constant: return !has_variables && !tree_.is_linked_later();
        case clang::LangAS::opencl_global:
            return !has_variables &&
                   (!tree_.is_linked_later() || tree_.context().getLangOpts().OpenCLVersion < 200);
        default: return false;
    }
}

}  // namespace clarion::rewrite
