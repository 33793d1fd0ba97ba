#include <fmt/format.h>

#include <algorithm>

#include "check/instrument/body.hpp"

namespace clarion::check {

namespace {

/// Events and their like have no zero to give for a bad read.
bool is_plain_data(clang::QualType type) {
    return type->isScalarType() || type->isVectorType() || type->isRecordType();
}

MemoryObject describe_indexed(const Path::Step& step, const Tree& tree) {
    const clang::QualType type = step.array->getType();
    const clang::QualType element = step.within_vector
                                        ? type->castAs<clang::VectorType>()->getElementType()
                                        : tree.context().getAsArrayType(type)->getElementType();
    std::string name = tree.text_of(tree.extent_of(step.array->getSourceRange()));
    std::ranges::replace(name, '\n', ' ');
    MemoryObject array = tree.describe(std::move(name), element);
    array.space = name_of(type.getAddressSpace());
    return array;
}

}  // namespace

bool BodyRewriter::is_surely_inside(const Path::Step& step) const {
    return step.index == nullptr ||
           static_cast<std::uint64_t>(tree_.constant_value(step.index).value_or(-1)) < step.length;
}

bool BodyRewriter::needs_guard(const Path& path) {
    return path.pointer != nullptr ||
           !std::ranges::all_of(path.steps, [&](const Path::Step& step) { return is_surely_inside(step); });
}

/// The lvalue keeps its form, so that the compiler still knows what is packed and what is aligned.
BodyRewriter::Place BodyRewriter::place_of(const Path& path, const Site& site, Block& block) {
    Place place;
    std::string pointer;
    if (path.pointer != nullptr) {
        pointer = block.declare(type_of(path.pointer));
        std::string value = "(" + text(path.pointer) + ")";
        if (path.pointer_index != nullptr) value += " + (" + text(path.pointer_index) + ")";
        place.parts.emplace_back(pointer, value);
        place.lvalue = "(*" + pointer + ")";
    }
    if (path.pointer == nullptr)
        place.lvalue = path.literal != nullptr ? text(path.literal) : path.variable->getNameAsString();

    std::string addressable = place.lvalue;
    std::vector<std::string> guards;
    for (const Path::Step& step : path.steps) {
        if (step.index == nullptr) {
            place.lvalue += step.member;
        } else if (is_surely_inside(step)) {
            place.lvalue += "[" + text(step.index) + "]";
        } else {
            const std::string index = block.declare("long");
            place.parts.emplace_back(index, "(" + text(step.index) + ")");
            place.lvalue += "[" + index + "]";
            guards.push_back(
                bounds_.guard(IndexAccess{site, describe_indexed(step, tree_), index, step.length}));
        }
        if (!step.within_vector) addressable = place.lvalue;
    }

    if (path.pointer != nullptr) {
        const clang::QualType pointee = path.pointer->getType()->getPointeeType();
        const clang::LangAS space = pointee.getAddressSpace();
        PointerAccess access{site,
                             origins_.of(path.pointer),
                             space,
                             tree_.address_of("&" + addressable, space),
                             "sizeof(" + addressable + ")",
                             tree_.address_of(pointer, space),
                             tree_.alignment_of(pointee)};
        access.site.type = tree_.name_of(pointee);
        guards.push_back(bounds_.guard(access));
    }
    place.guard = fmt::format("{}", fmt::join(guards, " && "));
    return place;
}

/// `x += a * b` stays one expression: only then may the compiler fuse it, and round as it did before.
std::string BodyRewriter::hold_operand(Block& block, const clang::BinaryOperator& update) {
    const auto* product = llvm::dyn_cast<clang::BinaryOperator>(update.getRHS()->IgnoreParens());
    if (product == nullptr || product->getOpcode() != clang::BO_Mul) return hold(block, update.getRHS());
    const std::string left = hold(block, product->getLHS());
    return left + " * " + hold(block, product->getRHS());
}

std::optional<std::string> BodyRewriter::guard_operator(const clang::Expr* expression, const Access& access) {
    using Form = Access::Form;
    const std::optional<Path> path = path_of(access.lvalue, tree_);
    if (!path || !needs_guard(*path) || !is_plain_data(access.lvalue->getType())) return std::nullopt;

    Block block;
    const Site site{tree_.line_of(access.lvalue->IgnoreParens()->getBeginLoc()), access.form != Form::load};
    const Place place = place_of(*path, site, block);
    const std::string type = Block::type_of(place.lvalue);
    const bool is_record = access.lvalue->getType()->isRecordType();
    const auto* assignment = llvm::dyn_cast<clang::BinaryOperator>(expression);

    // Compilers evaluate the right side of an assignment first.
    const std::string value =
        block.declare(type, access.form == Form::store ? "(" + text(assignment->getRHS()) + ")"
                            : is_record                ? "{}"
                                                       : "0");
    std::string action = value + " = " + place.lvalue;
    if (access.form == Form::store) {
        action = place.lvalue + " = " + value;
    } else if (access.form == Form::update) {
        action += fmt::format(" {} {}", assignment->getOpcodeStr().str(), hold_operand(block, *assignment));
    } else if (access.form == Form::step) {
        const auto* unary = llvm::cast<clang::UnaryOperator>(expression);
        const char* sign = unary->isIncrementOp() ? "++" : "--";
        action = value + " = " + (unary->isPrefix() ? sign + place.lvalue : place.lvalue + sign);
    }
    for (const auto& [variable, part] : place.parts) block.assign(variable, part);

    // A struct with a const member cannot be assigned.
    if (is_record && access.form == Form::load)
        return block.giving(fmt::format("{} ? {} : {}", place.guard, place.lvalue, value));
    block.run(fmt::format("if ({}) {}", place.guard, action));
    return block.giving(value);
}

}  // namespace clarion::check
