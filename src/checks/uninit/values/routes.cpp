#include "checks/uninit/values/routes.hpp"

#include <clang/AST/RecordLayout.h>

#include "rewrite/analysis/control_flow.hpp"

namespace clarion::checks::uninit {

using End = Route::End;

std::optional<Selection> Selection::at(const clang::Stmt& statement, const Tree& tree) {
    if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(&statement)) {
        if (choice->getCond()->getType()->isVectorType())
            return Selection{choice->getFalseExpr(), choice->getTrueExpr(), choice->getCond()};
    }
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement);
    const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    if (callee == nullptr || callee->getName() != "select" || call->getNumArgs() != 3 ||
        !call->getType()->isVectorType() || tree.is_users(callee))
        return std::nullopt;
    return Selection{call->getArg(0), call->getArg(1), call->getArg(2)};
}

Routes::Routes(const Tree& tree, const Variables& variables, Origin origin)
    : tree_(tree), variables_(variables), origin_(origin) {
    for (const clang::FunctionDecl* function : tree.functions()) {
        if (function->doesThisDeclarationHaveABody())
            rewrite::walk(function->getBody(),
                          [&](const clang::Stmt* statement) { survey(*statement, *function); });
    }
}

const Route& Routes::of(const clang::Expr* value) {
    value = value->IgnoreParens();
    if (const auto known = routes_.find(value); known != routes_.end()) return known->second;
    const auto step = steps_.find(value);
    if (step == steps_.end()) return end(value, End::used);
    Route route = of(step->second.result);
    route.links = chain(step->second.links, route.links);
    return routes_[value] = std::move(route);
}

void Routes::lead(const clang::Expr* operand, const clang::Expr& result, Links links) {
    steps_[operand->IgnoreParens()] = {&result, std::move(links)};
}

void Routes::copy(const clang::Expr* operand, const clang::Expr& result) {
    lead(operand, result,
         {copy_of(std::min(tree_.size_of(operand->getType()), tree_.size_of(result.getType())))});
}

void Routes::compute(const clang::Expr* operand, const clang::Expr& result) {
    lead(operand, result, lane_by_lane({operand->getType(), tree_}, {result.getType(), tree_}));
}

Route& Routes::end(const clang::Expr* value, End end, Target target) {
    Route route{end, target, tree_.size_of(value->getType())};
    if (end == End::kept || end == End::exported) {
        route.links = {copy_of(route.size)};
    } else if (end != End::dropped) {
        route.links = copy_of_data(value->getType(), tree_);
    }
    return routes_[value->IgnoreParens()] = std::move(route);
}

/// The last statement of a statement expression has been given its step before.
void Routes::drop(const clang::Stmt* statement) {
    const auto* value = llvm::dyn_cast_or_null<clang::Expr>(statement);
    if (value != nullptr && !steps_.contains(value->IgnoreParens())) end(value, End::dropped);
}

/// An operand that this does not explain is used.
void Routes::survey(const clang::Stmt& statement, const clang::FunctionDecl& function) {
    if (const auto* expression = llvm::dyn_cast<clang::Expr>(&statement))
        return survey_expression(*expression);
    if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
        for (const clang::Decl* declaration : group->decls()) {
            const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
            if (variables_.follows(variable) && variable->hasInit())
                end(variable->getInit(), End::kept, {variable});
        }
    } else if (const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(&statement)) {
        if (exit->getRetValue() != nullptr && keeps_result(function))
            end(exit->getRetValue(), End::kept, {function.getCanonicalDecl()});
    } else if (!llvm::isa<clang::AsmStmt>(statement)) {
        const std::optional<rewrite::Branch> branch = rewrite::branch_at(&statement);
        for (const clang::Stmt* child : statement.children()) {
            if (!branch || child != branch->condition) drop(child);
        }
    }
}

void Routes::survey_expression(const clang::Expr& expression) {
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&expression);
    if (const Place* place = variables_.place_of(expression)) {
        if (binary != nullptr) survey_write(*binary, *place);
    } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression)) {
        survey_call(*call);
    } else if (const std::optional<Selection> selection = Selection::at(expression, tree_)) {
        survey_selection(*selection, expression);
    } else if (binary != nullptr) {
        survey_operator(*binary);
    } else if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(&expression)) {
        survey_cast(*cast);
    } else if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&expression)) {
        if (unary->isArithmeticOp()) compute(unary->getSubExpr(), expression);
    } else if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(&expression)) {
        copy(choice->getTrueExpr(), expression);
        copy(choice->getFalseExpr(), expression);
    } else if (const auto* bits = llvm::dyn_cast<clang::AsTypeExpr>(&expression)) {
        copy(bits->getSrcExpr(), expression);
    } else if (const auto* literal = llvm::dyn_cast<clang::CompoundLiteralExpr>(&expression)) {
        copy(literal->getInitializer(), expression);
    } else if (const auto* list = llvm::dyn_cast<clang::InitListExpr>(&expression)) {
        survey_list(*list);
    } else if (const auto* block = llvm::dyn_cast<clang::StmtExpr>(&expression)) {
        const auto* last = llvm::dyn_cast_or_null<clang::ValueStmt>(block->getSubStmt()->body_back());
        if (last != nullptr && last->getExprStmt() != nullptr) copy(last->getExprStmt(), expression);
    } else {
        survey_part(expression);
    }
}

void Routes::survey_selection(const Selection& selection, const clang::Expr& result) {
    end(selection.no, End::kept, {&result, 0});
    end(selection.yes, End::kept, {&result, 1});
    compute(selection.condition, result);
}

void Routes::survey_write(const clang::BinaryOperator& write, const Place& place) {
    const clang::Expr* value = write.getRHS();
    const clang::QualType type = write.getType();
    const bool is_kept =
        place.pointer != nullptr ? may_be_private(place.space) : variables_.follows(place.variable);
    const bool divides = write.getOpcode() == clang::BO_DivAssign || write.getOpcode() == clang::BO_RemAssign;
    if (!write.isCompoundAssignmentOp()) {
        // A vector in a buffer is a result, each of whose lanes the host may use.
        const bool may_be_partial =
            type->isRecordType() || (type->isVectorType() && place.space != clang::LangAS::opencl_global);
        if (is_kept || may_be_partial) end(value, is_kept ? End::kept : End::exported, {&write});
    } else if (is_kept && !(divides && value->getType()->hasIntegerRepresentation())) {
        end(value, End::kept) = {
            End::kept, {&write}, tree_.size_of(type), lane_by_lane({value->getType(), tree_}, {type, tree_})};
    }
}

/// An integer divisor is used, since it may stop the kernel.
void Routes::survey_operator(const clang::BinaryOperator& operation) {
    if (operation.isAssignmentOp()) return;
    if (operation.isCommaOp()) {
        drop(operation.getLHS());
        return copy(operation.getRHS(), operation);
    }
    const bool divides = operation.getOpcode() == clang::BO_Div || operation.getOpcode() == clang::BO_Rem;
    if (!operation.isLogicalOp() || operation.getType()->isVectorType())
        compute(operation.getLHS(), operation);
    if (!divides || !operation.getType()->hasIntegerRepresentation()) compute(operation.getRHS(), operation);
}

void Routes::survey_cast(const clang::CastExpr& cast) {
    switch (cast.getCastKind()) {
        case clang::CK_ArrayToPointerDecay:
        case clang::CK_FunctionToPointerDecay:
        case clang::CK_BuiltinFnToFnPtr: return;
        case clang::CK_ToVoid: return drop(cast.getSubExpr());
        case clang::CK_LValueToRValue:
        case clang::CK_NoOp:
        case clang::CK_BitCast:
        case clang::CK_ToUnion: return copy(cast.getSubExpr(), cast);
        default: return compute(cast.getSubExpr(), cast);
    }
}

/// A member or lanes of a value that is in no variable, as in `vload4(i, p).xy`.
void Routes::survey_part(const clang::Expr& part) {
    if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(&part);
        member != nullptr && !member->isArrow()) {
        const std::uint64_t offset = tree_.context().getFieldOffset(member->getMemberDecl()) / 8;
        lead(member->getBase(), part, {copy_of(tree_.size_of(part.getType()), offset)});
    } else if (const auto* lanes = llvm::dyn_cast<clang::ExtVectorElementExpr>(&part);
               lanes != nullptr && !lanes->isArrow()) {
        llvm::SmallVector<unsigned> chosen;
        lanes->getEncodedElementAccess(chosen);
        const std::uint64_t size = Lanes(part.getType(), tree_).size;
        Links links;
        for (const unsigned lane : chosen) links.push_back(copy_of(size, lane * size, links.size() * size));
        lead(lanes->getBase(), part, std::move(links));
    }
}

void Routes::survey_list(const clang::InitListExpr& list) {
    const clang::RecordDecl* record = list.getType()->getAsRecordDecl();
    std::uint64_t offset = 0;
    for (unsigned index = 0; index < list.getNumInits(); ++index) {
        const clang::Expr* part = list.getInit(index);
        if (record != nullptr) offset = tree_.context().getASTRecordLayout(record).getFieldOffset(index) / 8;
        if (part == nullptr) return;
        const std::uint64_t size = list.getType()->isVectorType() ? Lanes(part->getType(), tree_).all().size
                                                                  : tree_.size_of(part->getType());
        lead(part, list, {copy_of(size, 0, offset)});
        offset += size;
    }
}

}  // namespace clarion::checks::uninit
