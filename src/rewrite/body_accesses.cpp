#include <fmt/format.h>

#include <algorithm>

#include "rewrite/body.hpp"

namespace clarion::rewrite {

namespace {

/// Events and their like have no zero to give for a bad read.
bool is_plain_data(clang::QualType type) {
    return type->isScalarType() || type->isVectorType() || type->isRecordType();
}

MemoryObject describe_indexed(const AccessPath::Step& step, const Tree& tree) {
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
std::vector<unsigned> lanes_of(const AccessPath& path, const Tree& tree) {
    std::vector<unsigned> lanes;
    for (const AccessPath::Step& step : path.steps) {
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

bool BodyRewriter::is_surely_inside(const AccessPath::Step& step) const {
    return step.index == nullptr ||
           static_cast<std::uint64_t>(tree_.constant_value(step.index).value_or(-1)) < step.length;
}

bool BodyRewriter::is_hooked(const AccessPath& path) const {
    if (!rewriting_.instrumentation.has(Need::accesses)) return false;
    if (path.pointer != nullptr)
        return is_shared(path.pointer->getType()->getPointeeType().getAddressSpace());
    if (path.variable == nullptr) return false;
    const clang::LangAS space = path.variable->getType().getAddressSpace();
    const auto varies = [&](const AccessPath::Step& step) { return !is_surely_inside(step); };
    return space == clang::LangAS::opencl_local ||
           (rewriting_.instrumentation.has(Need::tables) && is_shared(space) &&
            std::ranges::any_of(path.steps, varies));
}

bool BodyRewriter::needs_rewriting(const AccessPath& path) {
    return path.pointer != nullptr || is_hooked(path) ||
           !std::ranges::all_of(path.steps,
                                [&](const AccessPath::Step& step) { return is_surely_inside(step); });
}

/// The lvalue keeps its form, so that the compiler still knows what is packed and what is aligned.
BodyRewriter::Place BodyRewriter::place_of(const AccessPath& path, const Site& site, bool reads,
                                           Block& block) {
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
    for (const AccessPath::Step& step : path.steps) {
        if (step.index == nullptr) {
            place.lvalue += step.member;
        } else if (is_surely_inside(step)) {
            place.lvalue += "[" + text(step.index) + "]";
        } else {
            const std::string index = block.declare("long");
            place.parts.emplace_back(index, "(" + text(step.index) + ")");
            place.lvalue += "[" + index + "]";
            if (step.within_vector) place.lane = index;
            llvm::append_range(place.guards,
                               ask(&Plugin::guard_index, IndexAccess{site, describe_indexed(step, tree_),
                                                                     index, step.length, step.index}));
        }
        if (!step.within_vector) addressable = place.lvalue;
    }

    if (path.pointer != nullptr) {
        const clang::QualType pointee = path.pointer->getType()->getPointeeType();
        const clang::LangAS space = pointee.getAddressSpace();
        PointerAccess access{site,
                             provenances_.of(path.pointer),
                             space,
                             tree_.address_of("&" + addressable, space),
                             "sizeof(" + addressable + ")",
                             tree_.address_of(pointer, space),
                             tree_.alignment_of(pointee)};
        access.base = tree_.address_of(base, space);
        access.reads = reads;
        access.pointer = path.pointer;
        access.site.type = tree_.name_of(pointee);
        llvm::append_range(place.guards, ask(&Plugin::guard_pointer, access));
    }
    return place;
}

/// A write counts for the padding of what it stores too.
std::string BodyRewriter::hook_operator(const AccessOperator& access, const AccessPath& path,
                                        const Place& place, const Site& site, const std::string& value) {
    using Form = AccessOperator::Form;
    const clang::QualType type = access.lvalue->getType();
    const clang::QualType root =
        path.pointer != nullptr ? path.pointer->getType()->getPointeeType() : path.variable->getType();
    Access whole{
        .use = access.form == Form::load    ? Use::read
               : access.form == Form::store ? Use::write
                                            : Use::update,
        .is_volatile = type.isVolatileQualified(),
        .provenance =
            (path.pointer != nullptr ? provenances_.of(path.pointer) : provenances_.of(*path.variable)).text,
        .address = tree_.address_of("&" + place.addressable, root.getAddressSpace()),
        .space = root.getAddressSpace(),
        .origin = access.lvalue};
    std::vector<Run> runs = defined_runs(type, tree_.context());
    std::vector<unsigned> lanes = lanes_of(path, tree_);
    // Padding holds anything, and lanes such as .yx are stored in another order.
    const std::uint64_t filled = runs.empty() ? 0 : runs.front().size;
    if (whole.use == Use::write && std::ranges::is_sorted(lanes) &&
        (!type->isRecordType() || filled == tree_.size_of(type))) {
        whole.value = value;
        whole.value_size = filled;
    }

    const auto* vector = type->getAs<clang::VectorType>();
    const std::uint64_t lane_size = tree_.size_of(vector != nullptr ? vector->getElementType() : type);
    if (!lanes.empty()) {
        std::ranges::sort(lanes);
        runs.clear();
        for (const unsigned lane : lanes) add_run(runs, {lane * lane_size, lane_size});
    } else if (!place.lane.empty()) {
        whole.address += fmt::format(" + {} * {}", place.lane, lane_size);
    } else if (whole.use == Use::write && !runs.empty()) {
        runs = {{0, tree_.size_of(type)}};
    }
    return hook_runs(std::move(whole), site, runs);
}

/// Gives an expression that is true.
std::string BodyRewriter::hook_followers(const clang::Expr& operation, const AccessPath& path,
                                         const Place& place) {
    const clang::QualType root =
        path.pointer != nullptr ? path.pointer->getType()->getPointeeType() : path.variable->getType();
    const Provenance provenance =
        path.pointer != nullptr ? provenances_.of(path.pointer) : provenances_.of(*path.variable);
    std::string address = tree_.address_of("&" + place.addressable, root.getAddressSpace());
    if (!place.lane.empty()) address += fmt::format(" + {} * sizeof({})", place.lane, place.lvalue);
    Block block;
    block.run_all(ask(&Plugin::on_operator, operation, provenance.text, address));
    return block.giving("1");
}

/// Gives an expression that is true. The bytes of the variable `whole.value` follow those of the runs.
std::string BodyRewriter::hook_runs(Access whole, const Site& site, const std::vector<Run>& runs) {
    // These names must differ from a Block's, which the access's own strings use.
    Block block;
    block.run("const size_t __clarion_address = " + whole.address);
    if (!whole.provenance.empty()) {
        block.run(
            fmt::format("const __clarion_provenance __clarion_within = __CLARION_RESOLVE({}, "
                        "__clarion_address, __clarion_address, 1, __CLARION_READS)",
                        whole.provenance));
        whole.provenance = "__clarion_within";
    }
    whole.site_index = rewriting_.unit.sites.size();
    whole.site = rewriting_.add_site(site);
    std::uint64_t earlier = 0;
    for (const Run& run : runs) {
        Access part = whole;
        part.address = fmt::format("__clarion_address + {}", run.offset);
        part.size = run.size;
        part.offset = run.offset;
        if (earlier == 0) part.reach = runs.back().offset + runs.back().size - run.offset;
        if (!whole.value.empty()) {
            part.value = fmt::format("(__private const uchar*)&{} + {}", whole.value, earlier);
            part.value_size -= earlier;
        }
        block.run_all(ask(&Plugin::on_access, part));
        earlier += run.size;
    }
    return block.giving("1");
}

/// For a load, an update or a step.
std::string BodyRewriter::action_of(const clang::Expr* expression, const std::string& lvalue, Block& block) {
    if (const auto* update = llvm::dyn_cast<clang::BinaryOperator>(expression)) {
        // `x += a * b` stays one expression: only then may the compiler fuse it, and round as it did before.
        const auto* product = llvm::dyn_cast<clang::BinaryOperator>(update->getRHS()->IgnoreParens());
        const bool may_fuse = product != nullptr && product->getOpcode() == clang::BO_Mul &&
                              product->getType()->hasFloatingRepresentation();
        std::string right = hold(block, may_fuse ? product->getLHS() : update->getRHS());
        if (may_fuse) right += " * " + hold(block, product->getRHS());
        return fmt::format("{} {} {}", lvalue, update->getOpcodeStr().str(), right);
    }
    const auto* step = llvm::dyn_cast<clang::UnaryOperator>(expression);
    if (step == nullptr) return lvalue;
    const char* sign = step->isIncrementOp() ? "++" : "--";
    return step->isPrefix() ? sign + lvalue : lvalue + sign;
}

std::optional<std::string> BodyRewriter::rewrite_operator(const clang::Expr* expression,
                                                          const AccessOperator& access,
                                                          const Action& action) {
    using Form = AccessOperator::Form;
    const std::optional<AccessPath> path = path_of(access.lvalue, tree_);
    const bool has_slots = provenances_.has_slots(access.lvalue);
    const bool is_followed =
        llvm::any_of(rewriting_.plugins, [&](const auto& plugin) { return plugin->follows(*expression); });
    if (!path || !(action || has_slots || is_followed || needs_rewriting(*path)) ||
        !is_plain_data(access.lvalue->getType()))
        return std::nullopt;

    Block block;
    const Site site{tree_.line_of(access.lvalue->IgnoreParens()->getBeginLoc()), access.form != Form::load};
    Place place = place_of(*path, site, access.form != Form::store, block);
    const std::string type = Block::type_of(place.lvalue);
    const bool is_record = access.lvalue->getType()->isRecordType();
    const auto* assignment = llvm::dyn_cast<clang::BinaryOperator>(expression);

    // Compilers evaluate the right side of an assignment first.
    const std::string value =
        block.declare(type, access.form == Form::store ? "(" + text(assignment->getRHS()) + ")"
                            : is_record                ? "{}"
                                                       : "0");
    std::string work = access.form == Form::store ? place.lvalue + " = " + value : value + " = ";
    if (action) {
        work = value + " = " + action(place.lvalue, value);
    } else if (access.form != Form::store) {
        work += action_of(expression, place.lvalue, block);
    }
    for (const auto& [variable, part] : place.parts) block.assign(variable, part);
    if (is_hooked(*path)) place.guards.push_back(hook_operator(access, *path, place, site, value));
    if (is_followed) place.guards.push_back(hook_followers(*expression, *path, place));
    if (has_slots) {
        const auto [before, after] = upkeep_of(expression, *path, place, value);
        place.guards.push_back(fmt::format("({{ {} 1; }})", before));
        if (!after.empty()) work = fmt::format("{{ {}; {} }}", work, after);
    }
    const std::string guard = Block::all_of(place.guards);

    // A struct with a const member cannot be assigned.
    if (is_record && access.form == Form::load)
        return block.giving(fmt::format("{} ? {} : {}", guard, place.lvalue, value));
    block.run(fmt::format("if ({}) {}", guard, work));
    return block.giving(value);
}

}  // namespace clarion::rewrite
