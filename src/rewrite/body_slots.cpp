#include <clang/AST/RecordLayout.h>

#include "rewrite/body.hpp"

namespace clarion::rewrite {

/// For the values within the statement that fill slots other than by an assignment.
void BodyRewriter::note_destinations(const clang::Stmt& statement) {
    const auto note = [&](const clang::Expr* value, const void* owner, clang::QualType type) {
        note_destination(value, {provenances_.slots_for(owner, type), provenances_.slots_in(type)});
    };
    if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
        for (const clang::Decl* declaration : group->decls()) {
            const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
            if (variable != nullptr && variable->hasInit() && provenances_.has_slots(*variable))
                note(variable->getInit(), variable, variable->getType());
        }
    } else if (const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(&statement)) {
        const clang::QualType type = function_.getReturnType();
        if (type->isRecordType() && exit->getRetValue() != nullptr)
            note_destination(exit->getRetValue(), {"__clarion_result", provenances_.slots_in(type)});
    } else if (const auto* literal = llvm::dyn_cast<clang::CompoundLiteralExpr>(&statement)) {
        if (!provenances_.slots_of(literal).empty())
            note(literal->getInitializer(), literal, literal->getType());
    } else if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(&statement)) {
        if (provenances_.slots_of(choice).empty()) return;
        note(choice->getTrueExpr(), choice, choice->getType());
        note(choice->getFalseExpr(), choice, choice->getType());
    }
}

/// Takes a list in braces apart, down to its pointers and to the structs that it has as a whole.
void BodyRewriter::note_destination(const clang::Expr* value, const Destination& destination) {
    const clang::QualType type = value->getType();
    if (destination.present.empty() ||
        provenances_.slot_at(destination.offset) > destination.present.back() ||
        provenances_.slots_in(type).empty() ||
        llvm::isa<clang::ImplicitValueInitExpr, clang::NoInitExpr>(value))
        return;
    const auto* list = llvm::dyn_cast<clang::InitListExpr>(value);
    if (list == nullptr) {
        if (type->isPointerType() ? !tree_.is_null(value) : !provenances_.slots_of(value).empty())
            destinations_[value] = destination;
        return;
    }
    const clang::RecordDecl* record = type->getAsRecordDecl();
    for (unsigned index = 0; index < list->getNumInits(); ++index) {
        const clang::Expr* part = list->getInit(index);
        if (part == nullptr) continue;
        Destination inner = destination;
        inner.offset += record != nullptr
                            ? tree_.context().getASTRecordLayout(record).getFieldOffset(index) / 8
                            : index * tree_.size_of(part->getType());
        note_destination(part, inner);
    }
}

/// `text` is the value's, rewritten.
std::string BodyRewriter::send(const clang::Expr* value, const std::string& text,
                               const Destination& destination) {
    Block block;
    const std::string variable = block.declare(type_of(value), "(" + text + ")");
    const clang::QualType type = value->getType();
    const std::uint64_t first = provenances_.slot_at(destination.offset);
    if (type->isPointerType()) {
        block.run(fmt::format("__clarion_fill({} + {}, {}, {})", destination.slots, first,
                              tree_.address_of(variable, type->getPointeeType().getAddressSpace()),
                              provenances_.of(value).text));
        return block.giving(variable);
    }
    for (const std::uint64_t slot : provenances_.slots_in(type)) {
        if (llvm::is_contained(destination.present, first + slot))
            block.assign(fmt::format("{}[{}]", destination.slots, first + slot),
                         fmt::format("{}[{}]", provenances_.slots_of(value), slot));
    }
    return block.giving(variable);
}

/// A pointer to the slot for the `slot`th pointer's worth of an lvalue, where the source tells which that is.
/// A variable whose address is never taken can then stay in registers, and its slots too.
std::optional<std::string> BodyRewriter::fixed_slot(const clang::Expr* lvalue, const AccessPath& path,
                                                    std::uint64_t slot) {
    const std::optional<std::uint64_t> offset = offset_in_variable(lvalue, tree_);
    if (!offset || path.variable == nullptr) return std::nullopt;
    const clang::QualType whole = path.variable->getType();
    const std::uint64_t number = provenances_.slot_at(*offset) + slot;
    if (number > provenances_.slots_in(whole).back()) return std::nullopt;
    return fmt::format("{} + {}", provenances_.slots_for(path.variable, whole), number);
}

/// A pointer's provenance is left in the companion of its lvalue, and a struct's slots in those of its
/// lvalue.
BodyRewriter::Upkeep BodyRewriter::upkeep_of(const clang::Expr* expression, const AccessPath& path,
                                             const Place& place, const std::string& value) {
    using Form = AccessOperator::Form;
    const AccessOperator access = *access_by(expression);
    const clang::Expr* stored =
        access.form == Form::store ? llvm::cast<clang::BinaryOperator>(expression)->getRHS() : nullptr;
    const auto slot_in_memory = [&](std::uint64_t slot) {
        if (std::optional<std::string> fixed = fixed_slot(access.lvalue, path, slot)) return *fixed;
        return fmt::format(
            "__clarion_slot_at({}, {} + {} * sizeof(size_t))",
            (path.pointer != nullptr ? provenances_.of(path.pointer) : provenances_.of(*path.variable)).text,
            tree_.address_of("&" + place.lvalue, clang::LangAS::opencl_private), slot);
    };
    const clang::QualType type = access.lvalue->getType();
    if (type->isRecordType()) {
        const std::string slots = provenances_.slots_of(stored != nullptr ? stored : access.lvalue);
        if (slots.empty()) return {};
        std::string copying;
        for (const std::uint64_t slot : provenances_.slots_in(type))
            copying += fmt::format("__clarion_{}_slot({} + {}, {}); ", stored != nullptr ? "store" : "load",
                                   slots, slot, slot_in_memory(slot));
        return {copying};
    }

    const clang::LangAS space = type->getPointeeType().getAddressSpace();
    const std::string slot = slot_in_memory(0);
    const std::string companion = provenances_.variable_for(access.lvalue->IgnoreParens());
    const std::string pointer = tree_.address_of(stored != nullptr ? value : place.lvalue, space);
    return {fmt::format("{} = {};", companion,
                        stored != nullptr ? provenances_.of(stored).text
                                          : fmt::format("__clarion_recall({}, {})", slot, pointer)),
            access.form == Form::load
                ? ""
                : fmt::format("__clarion_remember({}, {}, {});", slot, pointer, companion)};
}

}  // namespace clarion::rewrite
