#include "checks/uninit/private/tracking.hpp"

namespace clarion::checks::uninit {

std::string Tracking::target_of(const clang::Expr& operation, clang::QualType type, unsigned position) {
    return marks_.of({&operation, position}, tree_.size_of(type));
}

std::string Tracking::argument_of(const clang::CallExpr& call, unsigned position) {
    return target_of(call, call.getArg(position)->getType(), position);
}

std::string Tracking::result_of(const clang::CallExpr& call) {
    return target_of(call, call.getType(), call.getNumArgs());
}

std::string Tracking::enter(const clang::FunctionDecl& function) {
    function_ = &function;
    std::string text;
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        if (!doubts_.needs_marks(parameter)) continue;
        const Run all = all_of(parameter->getType());
        const unsigned position = parameter->getFunctionScopeIndex();
        const std::string passed = fmt::format("__clarion_passed_marks_{}", position);
        text +=
            doubts_.has_parameter(function, position)
                ? marks_.copy(marks_.of(*parameter), passed, {copy_of(all.size)}) + marks_.clear(passed, all)
                : marks_.clear(marks_.of(*parameter), all);
    }
    return text;
}

std::string Tracking::at_declaration(const clang::VarDecl& variable) {
    if (variables_.is_too_large(variable) && !variable.hasInit())
        return "__clarion_note_omission(__clarion->report, __CLARION_LARGE_PRIVATE); ";
    if (!doubts_.needs_marks(&variable)) return {};
    if (!variable.hasInit()) return marks_.refresh(variable);
    const Run all = all_of(variable.getType());
    if (!doubts_.has(Target{&variable})) return marks_.clear(marks_.of(variable), all);
    const std::string target = marks_.of({&variable}, all.size);
    return marks_.copy(marks_.of(variable), target, {copy_of(all.size)}) + marks_.clear(target, all);
}

std::string Tracking::send(const Marks::View& from, const Links& links, const clang::Expr& value) {
    const Route& route = routes_.of(&value);
    if (route.end == Route::End::used) return marks_.use(from, chain(links, route.links), value);
    std::string passed;
    if (route.target.node != nullptr && !route.links.empty()) {
        const bool is_result = route.target.node == function_->getCanonicalDecl();
        passed = marks_.pass(is_result ? "__clarion_returned_marks" : marks_.of(route.target, route.size),
                             from, chain(links, route.links), value);
    }
    if (!routes_.needs_a_lane(value)) return passed;
    const Links lanes = chain(links, {copy_of(Lanes(value.getType(), tree_).all().size)});
    return fmt::format("if ({}) {{ {}}} else {{ {}}} ", marks_.are_all_bad(from, lanes),
                       marks_.use(from, lanes, value), passed);
}

std::string Tracking::send_and_clear(const std::string& marks, const clang::Expr& value) {
    const Run all = all_of(value.getType());
    const std::string sent = doubts_.has(value) ? send({marks}, {copy_of(all.size)}, value) : "";
    return sent + marks_.clear(marks, all);
}

bool Tracking::has_marks(const clang::Expr& operation) const {
    const Place& place = *variables_.place_of(operation);
    if (place.form == Form::load) return doubts_.has(operation);
    if (place.pointer == nullptr) return doubts_.needs_marks(place.variable);
    return doubts_.may_be_marked(place.space) ||
           (may_be_private(place.space) && doubts_.has(Target{&operation}));
}

std::string Tracking::store(const clang::Expr& operation, clang::QualType type, const Marks::View& view,
                            const Links& links) {
    if (doubts_.has(Target{&operation})) return marks_.copy(view.marks, target_of(operation, type), links);
    std::string text;
    for (const Link& link : links) text += marks_.clear(view.marks, link.to);
    return text;
}

std::string Tracking::store_unmarked(const clang::Expr& operation, clang::QualType type,
                                     const clang::Expr* pointer, const std::string& address) {
    const bool may_be_shared = rewrite::is_shared(space_behind(pointer));
    std::string text =
        fmt::format("__clarion_note_write(__clarion, __clarion_holder, {}, {}); ", address, may_be_shared);
    if (may_be_shared && doubts_.has(Target{&operation}))
        text += marks_.export_value(target_of(operation, type), type, operation);
    return text;
}

/// The value of `x++` is taken to have the marks that it leaves.
std::string Tracking::access(const clang::Expr& operation, const Marks::View& view) {
    const Place& place = *variables_.place_of(operation);
    if (place.form == Form::load) return send(view, place.links, operation);
    std::string text;
    if (place.form != Form::store && doubts_.has(Target{&operation}))
        text = marks_.pass(target_of(operation, operation.getType()), view, place.links, operation);
    return text + store(operation, operation.getType(), view, reversed(place.links));
}

std::string Tracking::at_address(const clang::Expr& operation, const std::string& provenance,
                                 const std::string& address) {
    const Place& place = *variables_.place_of(operation);
    const bool writes = place.form != Form::load;
    const clang::QualType type = operation.getType();
    const std::string otherwise =
        writes && place.pointer != nullptr ? store_unmarked(operation, type, place.pointer, address) : "";
    std::string text = marks_.look_up(
        provenance, address, place.size, [&](const Marks::View& view) { return access(operation, view); },
        otherwise);
    if (writes && doubts_.has(Target{&operation}))
        text += send_and_clear(target_of(operation, type), operation);
    return text;
}

std::string Tracking::after(const clang::Expr& expression) {
    const bool is_given = doubts_.has(Target{&expression});
    if (const Place* place = variables_.place_of(expression)) {
        if (place->pointer != nullptr || !variables_.follows(place->variable))
            return is_given ? after_export(expression, expression.getType()) : "";
        std::string text;
        if (has_marks(expression)) {
            text = access(expression,
                          {marks_.at(marks_.of(*place->variable), place->offset),
                           rewriting_.provenances.of(*place->variable).text, std::to_string(place->offset)});
        }
        return is_given ? text + send_and_clear(target_of(expression, expression.getType()), expression)
                        : text;
    }
    if (Selection::at(expression, tree_)) return doubts_.has(expression) ? after_selection(expression) : "";
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression);
    if (call == nullptr) return {};
    if (tree_.is_users(call->getDirectCallee()))
        return doubts_.has(*call) ? send_and_clear(result_of(*call), *call) : "";
    const bool writes_image = is_given && rewrite::spans_of(*call).empty();
    return writes_image ? after_export(*call, call->getArg(call->getNumArgs() - 1)->getType()) : "";
}

std::string Tracking::after_export(const clang::Expr& operation, clang::QualType type) {
    const std::string target = target_of(operation, type);
    return marks_.export_value(target, type, operation) + marks_.clear(target, all_of(type));
}

std::string Tracking::after_selection(const clang::Expr& selection) {
    const clang::QualType type = selection.getType();
    const std::string no = target_of(selection, type, 0);
    const std::string yes = target_of(selection, type, 1);
    const Lanes lanes(type, tree_);
    std::string text;
    for (std::uint64_t lane = 0; lane < lanes.count; ++lane) {
        text += fmt::format("if ({} >> {} & 1) {{ {}}} ", marks_.choice_of(selection), lane,
                            marks_.copy(no, yes, {{lanes[lane], lanes[lane], true}}));
    }
    return text + marks_.clear(yes, all_of(type)) + send_and_clear(no, selection);
}

/// A vector chooses by the top bit of each lane.
std::string Tracking::after_condition(const clang::Expr& selection, const clang::Expr& condition,
                                      const std::string& value) {
    const Lanes lanes(condition.IgnoreParenImpCasts()->getType(), tree_);
    if (lanes.count == 1) return fmt::format("{} = {} < 0 ? ~0u : 0", marks_.choice_of(selection), value);
    std::string bits = "0";
    for (std::uint64_t lane = 0; lane < lanes.count; ++lane)
        bits += fmt::format(" | (uint)({}.s{:x} >> {} & 1) << {}", value, lane, 8 * lanes.size - 1, lane);
    return marks_.choice_of(selection) + " = " + bits;
}

/// All of the variable counts as written.
std::string Tracking::after_opaque(const clang::Expr& pointer, const std::string& value) {
    return fmt::format(
        "const __clarion_provenance __clarion_holder = {}; "
        "__clarion_set_marks(__CLARION_MARKS(__clarion_holder), __clarion_holder.mark_count, 0); "
        "__clarion_note_write(__clarion, __clarion_holder, {}, {})",
        rewriting_.provenances.of(&pointer).text, tree_.address_of(value, space_behind(&pointer)),
        rewrite::is_shared(space_behind(&pointer)));
}

std::string Tracking::at_builtin(const clang::CallExpr& call, std::span<const std::string> arguments) {
    const llvm::StringRef name = call.getDirectCallee()->getName();
    std::string text;
    for (const rewrite::BuiltinSpan& span : rewrite::spans_of(call)) {
        const clang::Expr* pointer = call.getArg(span.pointer);
        if (!may_be_private(space_behind(pointer))) continue;
        const std::uint64_t element = tree_.size_of(pointer->getType()->getPointeeType());
        std::string address = tree_.address_of(arguments[span.pointer], space_behind(pointer));
        if (span.offset)
            address +=
                fmt::format(" + (size_t)({}) * {}", arguments[*span.offset], span.offset_step * element);

        // Only vloadn() and vstoren() carry marks between memory and a value.
        const clang::QualType type = name.starts_with("vload") ? call.getType() : call.getArg(0)->getType();
        const Lanes value(type, tree_);
        Lanes memory = value;
        memory.count = span.length;
        memory.size = element;
        const auto found = [&](const Marks::View& view) {
            if (name.starts_with("vload")) return send(view, lane_by_lane(memory, value), call);
            std::string read = span.reads() ? marks_.use(view, {copy_of(memory.all().size)}, call) : "";
            if (!rewrite::writes(span.use)) return read;
            return read + store(call, type, view,
                                doubts_.has(Target{&call}) ? lane_by_lane(value, memory)
                                                           : Links{copy_of(memory.all().size)});
        };
        text += marks_.look_up(rewriting_.provenances.of(pointer).text, address, memory.all().size, found,
                               rewrite::writes(span.use) ? store_unmarked(call, type, pointer, address) : "");
        if (doubts_.has(Target{&call})) text += marks_.clear(target_of(call, type), all_of(type));
    }
    return text;
}

}  // namespace clarion::checks::uninit
