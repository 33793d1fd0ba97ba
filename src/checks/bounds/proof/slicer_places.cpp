#include "checks/bounds/proof/slicer.hpp"

namespace clarion::checks::bounds {

using namespace rewrite;

std::int64_t Slicer::add_variable(clang::QualType type) {
    slice_.variables.push_back(
        {.size = type->isIncompleteType() ? 0 : context_.getTypeSizeInChars(type).getQuantity()});
    return std::ssize(slice_.variables) - 1;
}

std::int64_t Slicer::variable_for(const clang::VarDecl& variable) {
    if (const auto found = variables_.find(&variable); found != variables_.end()) return found->second;
    const std::int64_t number = variables_[&variable] = add_variable(variable.getType());
    Variable& added = slice_.variables.back();
    added.is_private = variable.hasLocalStorage() && !is_shared(variable.getType().getAddressSpace());
    if (added.size != 0)
        added.alignment = context_.getDeclAlign(&variable, /*ForAlignof=*/true).getQuantity();
    return number;
}

Slicer::Place Slicer::whole(std::int64_t variable, clang::QualType type) const {
    return {{Op::variable, pointer_type_, {}, variable}, type};
}

Node Slicer::advanced(Node address, Node index, std::int64_t step) const {
    if (index.op == Op::constant && index.a == 0) return address;
    return with(make(Op::offset, pointer_type_, std::move(address), std::move(index)), step);
}

Slicer::Place Slicer::member_of(Node record, const clang::FieldDecl& field) const {
    if (field.isBitField()) throw Unsliceable{};
    const auto offset = static_cast<std::int64_t>(context_.getFieldOffset(&field) / 8);
    return {advanced(std::move(record), constant(offset, longest), 1), field.getType()};
}

Node Slicer::guard(Op op, const clang::Expr* guarded, Node operand, std::uint64_t bound) {
    const auto [entry, is_new] = guards_.try_emplace(guarded, slice_.guards);
    if (is_new) ++slice_.guards;
    const Type type = operand.type;
    return with(make(op, type, std::move(operand)), entry->second, static_cast<std::int64_t>(bound));
}

Node Slicer::guard_alignment(const clang::Expr* guarded, Node address, std::uint64_t lanes) {
    const clang::QualType pointee = guarded->getType()->getPointeeType();
    const std::uint64_t alignment = tree_.alignment_of(pointee) * lanes;
    if (!rewriting_.survey.may_be_misaligned(pointee.getAddressSpace(), alignment)) return address;
    return guard(Op::aligned, guarded, std::move(address), alignment);
}

Node Slicer::address_of(const clang::Expr* lvalue) {
    const std::optional<AccessPath> path = path_of(lvalue, tree_);
    if (path && path->variable != nullptr) {
        const std::int64_t number = variable_for(*path->variable);
        slice_.variables[number].is_exposed = true;
    }
    Place found = place(lvalue, nullptr);
    if (found.is_lane) throw Unsliceable{};
    return std::move(found.address);
}

/// With the guards that the rewriter gives it.
Slicer::Place Slicer::accessed(const clang::Expr* lvalue, bool reads, bool writes) {
    const std::optional<AccessPath> path = path_of(lvalue, tree_);
    Place found = place(lvalue, path ? &*path : nullptr);
    if (!path || path->pointer == nullptr) return found;
    const std::uint64_t size = tree_.size_of(found.type);
    if (reads) found.address = guard(Op::readable, path->pointer, std::move(found.address), size);
    if (writes) found.address = guard(Op::writable, path->pointer, std::move(found.address), size);
    found.may_be_private = may_point_to_private(path->pointer);
    return found;
}

bool Slicer::may_point_to_private(const clang::Expr* expression) {
    const clang::LangAS space = expression->getType()->getPointeeType().getAddressSpace();
    return !is_shared(space) || space == clang::LangAS::opencl_generic;
}

Node Slicer::pointer(const clang::Expr* expression, const AccessPath* path) {
    return path != nullptr ? guard_alignment(path->pointer, value(expression)) : value(expression);
}

/// `path` is null where the lvalue has no guards.
Slicer::Place Slicer::place(const clang::Expr* lvalue, const AccessPath* path) {
    lvalue = lvalue->IgnoreParens();
    const clang::QualType type = lvalue->getType();
    if (const auto* subscript = llvm::dyn_cast<clang::ArraySubscriptExpr>(lvalue))
        return element(*subscript, path);
    if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(lvalue)) {
        const clang::Expr* base = member->getBase();
        return member_of(member->isArrow() ? pointer(base, path) : place(base, path).address,
                         *llvm::cast<clang::FieldDecl>(member->getMemberDecl()));
    }
    if (const auto* lanes = llvm::dyn_cast<clang::ExtVectorElementExpr>(lvalue)) {
        const clang::Expr* base = lanes->getBase();
        Place vector = lanes->isArrow() ? Place{pointer(base, path), base->getType()->getPointeeType()}
                                        : place(base, path);
        vector.is_lane = true;
        return vector;
    }
    const auto* operation = llvm::dyn_cast<clang::UnaryOperator>(lvalue);
    if (operation != nullptr && operation->getOpcode() == clang::UO_Deref)
        return {pointer(operation->getSubExpr(), path), type};
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(lvalue);
    if (name != nullptr && llvm::isa<clang::VarDecl>(name->getDecl()))
        return whole(variable_for(*llvm::cast<clang::VarDecl>(name->getDecl())), type);
    if (const auto* literal = llvm::dyn_cast<clang::CompoundLiteralExpr>(lvalue)) {
        Place made = whole(add_variable(type), type);
        slice_.variables.back().is_exposed = true;
        made.address = in_turn(all_of(write(made, value(literal->getInitializer())), made.address));
        return made;
    }
    if (llvm::isa<clang::StringLiteral, clang::PredefinedExpr>(lvalue))
        return {{Op::poison, pointer_type_}, type};
    if (lvalue->isGLValue()) throw Unsliceable{};
    return {type->isRecordType() ? value(lvalue) : after(all_of(value(lvalue)), pointer_type_), type};
}

Slicer::Place Slicer::element(const clang::ArraySubscriptExpr& lvalue, const AccessPath* path) {
    const clang::Expr* base = lvalue.getBase()->IgnoreParens();
    const auto size = static_cast<std::int64_t>(tree_.size_of(lvalue.getType()));
    if (lvalue.getBase() != lvalue.getLHS() && lvalue.HasSideEffects(context_)) throw Unsliceable{};
    Node index = value(lvalue.getIdx());
    const AccessPath::Step* step = nullptr;
    for (const AccessPath::Step& each :
         path != nullptr ? llvm::ArrayRef(path->steps) : llvm::ArrayRef<AccessPath::Step>()) {
        if (each.index == lvalue.getIdx()) step = &each;
    }
    if (step != nullptr && (index.op != Op::constant || static_cast<std::uint64_t>(index.a) >= step->length))
        index = guard(Op::below, step->index, std::move(index), step->length);

    if (base->getType()->isVectorType()) {
        Place vector = place(base, path);
        return {advanced(std::move(vector.address), std::move(index), 0), vector.type, true};
    }
    if (step != nullptr)
        return {advanced(place(step->array, path).address, std::move(index), size), lvalue.getType()};
    Node address = advanced(value(base), std::move(index), size);
    return {path != nullptr ? guard_alignment(path->pointer, std::move(address)) : std::move(address),
            lvalue.getType()};
}

Node Slicer::read(Place from, clang::QualType type) {
    if (type->isRecordType()) return write(whole(add_variable(type), type), std::move(from.address));
    if (from.is_lane || type_of(type).bits == 0) return after(all_of(std::move(from.address)), type_of(type));
    return with(make(Op::load, type_of(type), std::move(from.address)), type->isBooleanType());
}

/// A store of lanes has the type of their vector, and so leaves nothing known.
Node Slicer::write(Place to, Node stored) const {
    const bool is_record = to.type->isRecordType();
    return with(make(is_record ? Op::copy : Op::store, is_record ? pointer_type_ : type_of(to.type),
                     std::move(to.address), std::move(stored)),
                static_cast<std::int64_t>(tree_.size_of(to.type)), to.may_be_private);
}

Node Slicer::hold(Nodes& nodes, Node held, clang::QualType type) {
    if (held.op == Op::constant || held.op == Op::variable) return held;
    const Place holder = whole(add_variable(type), type);
    nodes.push_back(write(holder, std::move(held)));
    return type->isRecordType() ? holder.address : read(holder, type);
}

/// `x += y` or `x++`. The right side comes first, as in the instrumented kernel.
Node Slicer::update(const clang::Expr& operation, const clang::Expr* lvalue, bool is_used) {
    const auto* compound = llvm::dyn_cast<clang::CompoundAssignOperator>(&operation);
    const auto* step = llvm::dyn_cast<clang::UnaryOperator>(&operation);
    const clang::QualType type = lvalue->getType();
    Nodes nodes;
    Node right = compound != nullptr ? hold(nodes, value(compound->getRHS()), compound->getRHS()->getType())
                                     : constant(1, longest);
    Place target = accessed(lvalue, true, true);
    const bool is_variable = target.address.op == Op::variable;
    target.address = hold(nodes, std::move(target.address), context_.VoidPtrTy);
    const bool gives_old = is_used && step != nullptr && step->isPostfix();
    const Node old = gives_old ? hold(nodes, read(target, type), type) : read(target, type);

    const clang::QualType computed = compound != nullptr ? compound->getComputationResultType()
                                     : context_.isPromotableIntegerType(type) ? context_.IntTy
                                                                              : type;
    clang::BinaryOperatorKind kind = step != nullptr && step->isIncrementOp() ? clang::BO_Add : clang::BO_Sub;
    if (compound != nullptr) kind = clang::BinaryOperator::getOpForCompoundAssignment(compound->getOpcode());
    Node result{Op::poison, type_of(type)};
    if (type->isPointerType()) {
        result = arithmetic(kind, type, old, std::move(right));
    } else if (type->isBooleanType()) {
        result = make(Op::convert, type_of(type), after(all_of(old), truth));
    } else if (type->isIntegerType() && computed->isIntegerType()) {
        result =
            make(Op::convert, type_of(type),
                 arithmetic(kind, computed, make(Op::convert, type_of(computed), old), std::move(right)));
    }
    nodes.push_back(write(std::move(target), std::move(result)));
    if (gives_old) nodes.push_back(old);
    // An update that is left out gives 0.
    if (!is_variable) nodes.push_back({Op::poison, type_of(type)});
    return in_turn(std::move(nodes));
}

}  // namespace clarion::checks::bounds
