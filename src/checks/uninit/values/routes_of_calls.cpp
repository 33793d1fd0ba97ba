#include <clang/AST/Attr.h>

#include "checks/uninit/values/routes.hpp"
#include "rewrite/analysis/builtins.hpp"

namespace clarion::checks::uninit {

namespace {

bool has_parts(clang::QualType type) {
    return type->isVectorType() || type->isRecordType();
}

}  // namespace

bool Routes::keeps_parameter(const clang::FunctionDecl& function, unsigned position) const {
    const clang::QualType type = function.getParamDecl(position)->getType();
    return !rewrite::is_kernel(&function) &&
           (has_parts(type) || (type->isScalarType() && origin_ == Origin::other_memory));
}

bool Routes::keeps_result(const clang::FunctionDecl& function) const {
    const clang::QualType type = function.getReturnType();
    return has_parts(type) || (type->isScalarType() && !tree_.is_linked_later());
}

void Routes::survey_call(const clang::CallExpr& call) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr || call.getNumArgs() == 0) return;
    if (tree_.is_users(callee)) {
        for (unsigned position = 0; position < std::min(call.getNumArgs(), callee->getNumParams());
             ++position) {
            if (keeps_parameter(*callee, position))
                end(call.getArg(position), Route::End::kept, {&call, position});
        }
    } else if (const std::optional<Selection> selection = Selection::at(call, tree_)) {
        survey_selection(*selection, call);
    } else {
        survey_builtin(call, callee->getName());
    }
    if (origin_ == Origin::other_memory) return;
    for (const clang::Expr* argument : call.arguments()) {
        if (argument->getType()->isVectorType()) vector_arguments_.insert(argument->IgnoreParens());
        if (argument->getType()->isScalarType()) end(argument, Route::End::used);
    }
}

void Routes::survey_builtin(const clang::CallExpr& call, llvm::StringRef name) {
    if (name.starts_with("read_image") || name.starts_with("write_image")) {
        // Coordinates have three lanes at most, and an image may have fewer than four channels.
        const bool writes = name.starts_with("write");
        for (const clang::Expr* argument : call.arguments()) {
            const Lanes lanes(argument->getType(), tree_);
            if (writes && argument == call.getArg(call.getNumArgs() - 1)) {
                end(argument, Route::End::exported, {&call});
            } else if (lanes.count == 4) {
                end(argument, Route::End::used).links = {copy_of(3 * lanes.size)};
            }
        }
    } else if (call.getDirectCallee()->hasAttr<clang::ConstAttr>()) {
        survey_pure_call(call, name);
    }
    for (const rewrite::BuiltinSpan& span : rewrite::spans_of(call)) {
        if (name.starts_with("vstore") && may_be_private(space_behind(call.getArg(span.pointer))))
            end(call.getArg(0), Route::End::kept, {&call});
    }
}

void Routes::survey_pure_call(const clang::CallExpr& call, llvm::StringRef name) {
    if (name.starts_with("shuffle") && survey_shuffle(call)) return;
    const Lanes result(call.getType(), tree_);
    for (const clang::Expr* argument : call.arguments()) {
        if (name == "cross") {
            lead(argument, call, {{{0, 3 * result.size}, {0, 3 * result.size}}});
        } else if (name.starts_with("shuffle") || name.ends_with("normalize")) {
            lead(argument, call, {{Lanes(argument->getType(), tree_).all(), result.all()}});
        } else {
            compute(argument, call);
        }
    }
}

/// False unless the mask is a constant.
bool Routes::survey_shuffle(const clang::CallExpr& call) {
    const unsigned inputs = call.getNumArgs() - 1;
    clang::Expr::EvalResult mask;
    if (!call.getArg(inputs)->EvaluateAsRValue(mask, tree_.context()) || !mask.Val.isVector()) return false;
    const Lanes input(call.getArg(0)->getType(), tree_);
    std::vector<Links> links(inputs);
    for (unsigned lane = 0; lane < mask.Val.getVectorLength(); ++lane) {
        const std::uint64_t chosen = mask.Val.getVectorElt(lane).getInt().getZExtValue();
        links[chosen / input.count % inputs].push_back({input[chosen % input.count], input[lane], true});
    }
    for (unsigned position = 0; position < inputs; ++position)
        lead(call.getArg(position), call, links[position]);
    return true;
}

}  // namespace clarion::checks::uninit
