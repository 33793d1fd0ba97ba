#include "rewrite/provenance.hpp"

#include <fmt/core.h>

#include "rewrite/analysis/access_path.hpp"
#include "rewrite/analysis/layout.hpp"

namespace clarion::rewrite {

namespace {

/// Where the compiler cannot fold them away, each takes about ten times a pointer's private memory.
constexpr std::uint64_t most_slots = 16;

std::uint64_t pointer_size(const Tree& tree) {
    return tree.size_of(tree.context().getSizeType());
}

const clang::VarDecl* variable_named_by(const clang::Expr* expression) {
    return variable_at(expression->IgnoreParens());
}

int pointers_cast_within(const clang::Expr* integer) {
    int count = 0;
    walk(integer, [&](const clang::Stmt* part) {
        const auto* cast = llvm::dyn_cast<clang::CastExpr>(part);
        if (cast != nullptr && cast->getCastKind() == clang::CK_PointerToIntegral) ++count;
    });
    return count;
}

}  // namespace

void Provenances::enter(const clang::FunctionDecl& function) {
    companions_.clear();
    slots_.clear();
    unfollowed_.clear();
    // A companion stays true only if every use of its variable is a plain read or write.
    std::set<const clang::Stmt*> plain_uses;
    walk(function.getBody(), [&](const clang::Stmt* statement) {
        const auto* expression = llvm::dyn_cast<clang::Expr>(statement);
        if (expression == nullptr) return;
        if (const auto access = access_by(expression)) plain_uses.insert(access->lvalue->IgnoreParens());
        if (const auto* size = llvm::dyn_cast<clang::UnaryExprOrTypeTraitExpr>(expression)) {
            if (!size->isArgumentType()) plain_uses.insert(size->getArgumentExpr()->IgnoreParens());
        }
        if (llvm::isa<clang::DeclRefExpr>(expression) && !plain_uses.contains(expression))
            unfollowed_.insert(variable_named_by(expression));
    });
}

bool Provenances::follows(const clang::VarDecl* variable) const {
    if (variable == nullptr || !tracks(variable->getType()) || !variable->hasLocalStorage()) return false;
    return variable->getType().getAddressSpace() != clang::LangAS::opencl_local &&
           !llvm::isa_and_nonnull<clang::InitListExpr>(variable->getInit()) &&
           !unfollowed_.contains(variable);
}

const clang::VarDecl* Provenances::followed_variable(const clang::Expr* expression) const {
    const clang::VarDecl* variable = variable_named_by(expression);
    return follows(variable) ? variable : nullptr;
}

std::string Provenances::variable_for(const void* node) {
    return fmt::format("__clarion_provenance_{}",
                       companions_.try_emplace(node, companions_.size()).first->second);
}

std::uint64_t Provenances::slot_at(std::uint64_t offset) const {
    return offset / pointer_size(tree_);
}

std::vector<std::uint64_t> Provenances::slots_in(clang::QualType type) const {
    std::vector<std::uint64_t> slots;
    if (!is_needed_) return slots;
    for (const std::uint64_t offset :
         pointer_offsets(type, most_slots * pointer_size(tree_), tree_.context()))
        slots.push_back(slot_at(offset));
    return slots;
}

std::string Provenances::slots_for(const void* node, clang::QualType type) {
    const auto slots = slots_.try_emplace(node, slots_.size(), slots_in(type).back() + 1).first;
    return fmt::format("__clarion_slots_{}", slots->second.first);
}

bool Provenances::has_slots(const clang::VarDecl& variable) const {
    const clang::QualType type = variable.getType();
    return !is_shared(type.getAddressSpace()) && !follows(&variable) && !slots_in(type).empty();
}

bool Provenances::has_slots(const clang::Expr* lvalue) const {
    const std::optional<AccessPath> path =
        slots_in(lvalue->getType()).empty() ? std::nullopt : path_of(lvalue, tree_);
    if (!path) return false;
    if (path->pointer == nullptr) return path->variable != nullptr && has_slots(*path->variable);
    const clang::LangAS space = path->pointer->getType()->getPointeeType().getAddressSpace();
    return !is_shared(space) || space == clang::LangAS::opencl_generic;
}

std::string Provenances::slots_of(const clang::Expr* value) {
    value = value->IgnoreParenImpCasts();
    const clang::QualType type = value->getType();
    if (!type->isRecordType() || slots_in(type).empty()) return {};
    if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(value)) return slots_of(binary->getRHS());
    const bool has_own =
        llvm::isa<clang::CallExpr, clang::ConditionalOperator, clang::CompoundLiteralExpr>(value);
    return has_own || has_slots(value) ? slots_for(value, type) : "";
}

std::string Provenances::declarations() const {
    std::vector<std::uint64_t> lengths(slots_.size());
    for (const auto& [number, length] : llvm::make_second_range(slots_)) lengths[number] = length;
    std::string text;
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        text += fmt::format("__clarion_slot __clarion_slots_{}[{}];", i, lengths[i]);
        // NVIDIA's compiler keeps an array in memory that is cleared as a whole.
        for (std::uint64_t slot = 0; slot < lengths[i]; ++slot)
            text += fmt::format(" __clarion_empty(__clarion_slots_{} + {});", i, slot);
        text += '\n';
    }
    for (std::size_t i = 0; i < companions_.size(); ++i)
        text += fmt::format("__clarion_provenance __clarion_provenance_{} = __clarion_null();\n", i);
    return text;
}

std::string Provenances::identify(MemoryObject object) {
    unit_.objects.push_back(std::move(object));
    return fmt::format("__CLARION_OBJECT({})", unit_.objects.size() - 1);
}

Provenance Provenances::unknown() {
    any_unknown_ = true;
    return {"__clarion_unknown()"};
}

Provenance Provenances::of(const clang::VarDecl& variable) {
    if (!is_needed_) return {};
    const clang::QualType type = variable.getType();
    if (type->isIncompleteType()) return {"__clarion_unbounded()"};
    const std::string name = variable.getNameAsString();
    std::string& id = variable_ids_[&variable];
    if (id.empty()) {
        MemoryObject object = tree_.describe(name, tree_.context().getBaseElementType(type));
        object.size = tree_.size_of(type);
        const auto* owner = llvm::dyn_cast_or_null<clang::FunctionDecl>(variable.getParentFunctionOrMethod());
        if (owner != nullptr && type.getAddressSpace() == clang::LangAS::opencl_local)
            object.kernel = owner->getNameAsString();
        id = identify(std::move(object));
    }
    std::string text = fmt::format(
        "__clarion_declared({}, sizeof({}), {}, {})", tree_.address_of("&" + name, type.getAddressSpace()),
        name, id, tree_.context().getDeclAlign(&variable, /*ForAlignof=*/true).getQuantity());
    if (has_slots(variable))
        text = fmt::format("__CLARION_WITH_SLOTS({}, {})", text, slots_for(&variable, type));
    if (const auto marks = marks_.find(&variable); marks != marks_.end())
        text = fmt::format("__clarion_with_marks({0}, (size_t){1}, sizeof({1}) / sizeof(*{1}))", text,
                           marks->second);
    return {in_space(text, type.getAddressSpace())};
}

std::string Provenances::in_space(const std::string& provenance, clang::LangAS space) const {
    const bool matters = tree_.context().getLangOpts().OpenCLGenericAddressSpace && is_global_or_local(space);
    return matters ? fmt::format("__clarion_in_space({}, __clarion_space_{})", provenance, name_of(space))
                   : provenance;
}

Provenance Provenances::of(const clang::Expr* pointer) {
    if (!is_needed_) return {};
    pointer = pointer->IgnoreParens();
    if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(pointer)) return of_cast(*cast);
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(pointer)) {
        return unary->getOpcode() == clang::UO_AddrOf ? of_object_at(unary->getSubExpr())
                                                      : held_in(unary->getSubExpr());
    }
    if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(pointer)) {
        if (binary->isAssignmentOp()) return {held_in(binary->getLHS()).text, true};
        if (binary->isCommaOp()) return {of(binary->getRHS()).text, true};
        return of(binary->getLHS()->getType()->isPointerType() ? binary->getLHS() : binary->getRHS());
    }
    const auto* call = llvm::dyn_cast<clang::CallExpr>(pointer);
    const bool has_companion = llvm::isa<clang::ConditionalOperator>(pointer) ||
                               (call != nullptr && tree_.is_users(call->getDirectCallee()));
    return has_companion ? Provenance{variable_for(pointer), true} : unknown();
}

Provenance Provenances::of_cast(const clang::CastExpr& cast) {
    const clang::Expr* operand = cast.getSubExpr();
    switch (cast.getCastKind()) {
        case clang::CK_LValueToRValue: return held_in(operand);
        case clang::CK_ArrayToPointerDecay: return of_object_at(operand);
        case clang::CK_NullToPointer: return {"__clarion_null()"};
        case clang::CK_IntegralToPointer:
            return pointers_cast_within(operand) == 1 ? of_integer(operand) : unknown();
        default: return operand->getType()->isPointerType() ? of(operand) : unknown();
    }
}

/// For `(size_t)p + n`, `((size_t)p + 15) & ~15` and their like.
Provenance Provenances::of_integer(const clang::Expr* integer) {
    integer = integer->IgnoreParens();
    if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(integer)) {
        if (cast->getCastKind() == clang::CK_PointerToIntegral) return of(cast->getSubExpr());
        return of_integer(cast->getSubExpr());
    }
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(integer);
    if (binary == nullptr) return unknown();
    const bool on_left = pointers_cast_within(binary->getLHS()) == 1;
    const clang::BinaryOperatorKind kind = binary->getOpcode();
    if (kind == clang::BO_Add) return of_integer(on_left ? binary->getLHS() : binary->getRHS());
    // A negative mask aligns an address; a small one takes a remainder, which points nowhere.
    const bool aligns = kind == clang::BO_And && tree_.constant_value(binary->getRHS()).value_or(0) < 0;
    return on_left && (kind == clang::BO_Sub || aligns) ? of_integer(binary->getLHS()) : unknown();
}

/// A pointer to a member or a row may roam over the whole object, as C programs expect.
Provenance Provenances::of_object_at(const clang::Expr* lvalue) {
    const std::optional<AccessPath> path = path_of(lvalue, tree_);
    if (!path || path->literal != nullptr) return {"__clarion_unbounded()"};
    return path->variable != nullptr ? of(*path->variable) : of(path->pointer);
}

Provenance Provenances::held_in(const clang::Expr* lvalue) {
    const clang::VarDecl* variable = followed_variable(lvalue);
    if (variable != nullptr) return {variable_for(variable)};
    const Provenance otherwise = unknown();  // A slot may turn out to be stale.
    return has_slots(lvalue) ? Provenance{variable_for(lvalue->IgnoreParens()), true} : otherwise;
}

}  // namespace clarion::rewrite
