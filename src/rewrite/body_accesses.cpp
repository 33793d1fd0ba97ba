#include <fmt/format.h>

#include <algorithm>

#include "rewrite/body.hpp"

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

/// Those that the path's last steps select of a vector, up to an index that is not a constant. None for all.
std::vector<unsigned> lanes_of(const Path& path, const Tree& tree) {
    std::vector<unsigned> lanes;
    for (const Path::Step& step : path.steps) {
        if (!step.within_vector) continue;
        std::vector<unsigned> chosen = step.lanes;
        if (step.index != nullptr) {
            const std::optional<std::int64_t> index = tree.constant_value(step.index);
            if (!index) break;
            chosen = {static_cast<unsigned>(*index)};
        }
        for (unsigned& lane : chosen) lane = lane < lanes.size() ? lanes[lane] : lane;
        lanes = std::move(chosen);
    }
    return lanes;
}

}  // namespace

bool BodyRewriter::is_surely_inside(const Path::Step& step) const {
    return step.index == nullptr ||
           static_cast<std::uint64_t>(tree_.constant_value(step.index).value_or(-1)) < step.length;
}

bool BodyRewriter::is_watched(const Path& path) const {
    if (!tree_.checks().any()) return false;
    if (path.pointer != nullptr)
        return is_shared(path.pointer->getType()->getPointeeType().getAddressSpace());
    return path.variable != nullptr &&
           path.variable->getType().getAddressSpace() == clang::LangAS::opencl_local;
}

bool BodyRewriter::needs_guard(const Path& path) {
    return path.pointer != nullptr || is_watched(path) ||
           !std::ranges::all_of(path.steps, [&](const Path::Step& step) { return is_surely_inside(step); });
}

/// The lvalue keeps its form, so that the compiler still knows what is packed and what is aligned.
BodyRewriter::Place BodyRewriter::place_of(const Path& path, const Site& site, Block& block) {
    Place place;
    std::string base;
    std::string pointer;
    if (path.pointer != nullptr) {
        pointer = base = block.declare(type_of(path.pointer));
        place.parts.emplace_back(base, "(" + text(path.pointer) + ")");
        if (path.pointer_index != nullptr) {
            pointer = block.declare(fmt::format("__typeof__({})", base));
            place.parts.emplace_back(pointer, base + " + (" + text(path.pointer_index) + ")");
        }
        place.lvalue = "(*" + pointer + ")";
    }
    if (path.pointer == nullptr)
        place.lvalue = path.literal != nullptr ? text(path.literal) : path.variable->getNameAsString();

    std::string& addressable = place.addressable = place.lvalue;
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
            if (step.within_vector) place.lane = index;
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
        access.base = tree_.address_of(base, space);
        access.site.type = tree_.name_of(pointee);
        guards.push_back(bounds_.guard(access));
    }
    place.guard = guards.empty() ? "1" : fmt::format("{}", fmt::join(guards, " && "));
    return place;
}

/// A write counts for the padding of what it stores too.
Touch BodyRewriter::touch_of(const Access& access, const Path& path, const Place& place,
                             const std::string& value) {
    const clang::QualType type = access.lvalue->getType();
    const clang::QualType root =
        path.pointer != nullptr ? path.pointer->getType()->getPointeeType() : path.variable->getType();
    Touch touch{.use = access.form == Access::Form::load    ? Use::read
                       : access.form == Access::Form::store ? Use::write
                                                            : Use::update,
                .is_volatile = type.isVolatileQualified(),
                .origin = path.pointer != nullptr ? origins_.of(path.pointer) : origins_.of(*path.variable),
                .address = tree_.address_of("&" + place.addressable, root.getAddressSpace()),
                .runs = defined_runs(type, tree_.context())};
    std::vector<unsigned> lanes = lanes_of(path, tree_);
    // Padding holds anything, and lanes such as .yx are stored in another order.
    const std::uint64_t filled = touch.runs.empty() ? 0 : touch.runs.front().size;
    if (touch.use == Use::write && std::ranges::is_sorted(lanes) &&
        (!type->isRecordType() || filled == tree_.size_of(type))) {
        touch.value = value;
        touch.value_size = filled;
    }

    const auto* vector = type->getAs<clang::VectorType>();
    const std::uint64_t lane_size = tree_.size_of(vector != nullptr ? vector->getElementType() : type);
    if (!lanes.empty()) {
        std::ranges::sort(lanes);
        touch.runs.clear();
        for (const unsigned lane : lanes) add_run(touch.runs, {lane * lane_size, lane_size});
    } else if (!place.lane.empty()) {
        touch.address += fmt::format(" + {} * {}", place.lane, lane_size);
    } else if (touch.use == Use::write) {
        touch.runs = {{0, tree_.size_of(type)}};
    }
    return touch;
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
    Place place = place_of(*path, site, block);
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
    if (is_watched(*path)) {
        Touch touch = touch_of(access, *path, place, value);
        touch.site = site;
        place.guard += " && " + watch(touch, tree_, unit_);
    }

    // A struct with a const member cannot be assigned.
    if (is_record && access.form == Form::load)
        return block.giving(fmt::format("{} ? {} : {}", place.guard, place.lvalue, value));
    block.run(fmt::format("if ({}) {}", place.guard, action));
    return block.giving(value);
}

}  // namespace clarion::check
