#include <fmt/format.h>

#include "rewrite/body.hpp"

namespace clarion::check {

namespace {

std::string call_text(const clang::CallExpr& call, const std::vector<std::string>& arguments) {
    return fmt::format("{}({})", call.getDirectCallee()->getNameAsString(), fmt::join(arguments, ", "));
}

clang::QualType pointee_of(const clang::Expr* pointer) {
    return pointer->getType()->getPointeeType();
}

/// A memory order has to stay a constant, and 0 is an event only while it is one.
bool is_kept_as_written(const clang::Expr* argument, const Tree& tree) {
    const clang::Expr* written = argument->IgnoreParenImpCasts();
    return argument->getType()->isEventT() ||
           (written->getType()->isIntegerType() && tree.constant_value(written));
}

/// A kernel takes an origin in the form that the host gives it.
std::string origin_for_kernel(const Origin& origin, const std::string& address, const Tree& tree) {
    const std::string bounds = fmt::format("__clarion_to_argument({}, {})", origin.text, address);
    return tree.checks().any() ? fmt::format("{}, {}.written", bounds, origin.text) : bounds;
}

}  // namespace

/// Passes what add_parameters() declares.
std::string BodyRewriter::call_users(const clang::CallExpr& call) {
    const bool to_kernel = is_kernel(call.getDirectCallee());
    Block block;
    bool needs_block = false;
    std::vector<std::string> arguments;
    std::vector<std::string> added{to_kernel ? "__clarion->report, __clarion->launch, __clarion->modes"
                                             : "__clarion"};
    if (tree_.checks().any()) added.emplace_back(to_kernel ? "__CLARION_PASS_WATCH" : "__clarion_watching");
    for (const clang::Expr* argument : call.arguments()) {
        if (!argument->getType()->isPointerType()) {
            arguments.push_back(text(argument));
            continue;
        }
        const bool is_null = only_type_matters_ || tree_.is_null(argument);
        const Origin origin = is_null ? Origin{"__clarion_null()"} : origins_.of(argument);
        const bool held = !is_null && (origin.needs_evaluation || to_kernel);
        needs_block |= held;
        arguments.push_back(held ? hold(block, argument) : text(argument));
        const std::string address =
            is_null ? "0" : tree_.address_of(arguments.back(), pointee_of(argument).getAddressSpace());
        added.push_back(to_kernel ? origin_for_kernel(origin, address, tree_) : origin.text);
    }
    if (call.getType()->isPointerType()) added.push_back("&" + origins_.shadow(&call));
    arguments.insert(arguments.end(), added.begin(), added.end());
    const std::string made = call_text(call, arguments);
    const std::string after =
        divergence_ && !only_type_matters_ ? divergence_->after_call(*call.getDirectCallee()) : "";
    if (after.empty()) return needs_block ? block.giving(made) : made;
    if (call.getType()->isVoidType()) return block.giving(made + "; " + after);
    const std::string result = block.declare(type_of(&call), made);
    block.run(after);
    return block.giving(result);
}

std::string BodyRewriter::mark_barrier(const clang::CallExpr& call) {
    std::vector<std::string> arguments;
    for (const clang::Expr* argument : call.arguments()) arguments.push_back(text(argument));
    Block block;
    const bool has_fences =
        is_group_barrier(call) && call.getDirectCallee()->getName() != "wait_group_events";
    if (tree_.checks().any() && has_fences) {
        const bool is_constant = tree_.constant_value(call.getArg(0)).has_value();
        const std::string fences = is_constant ? arguments[0] : block.declare("uint", arguments[0]);
        block.run(fmt::format("__clarion_pass_barrier(__clarion_watching, {})", fences));
        arguments[0] = fmt::format("({}) | CLK_GLOBAL_MEM_FENCE", fences);  // Shadows are all global.
    }
    block.run(call_text(call, arguments));
    if (tree_.checks().any() && !has_fences) {
        block.run(is_group_barrier(call) ? "__clarion_await_copies(__clarion_watching)"
                                         : "__clarion_lose_order(__clarion_watching)");
    }
    return block.giving("__CLARION_SPACER");
}

PointerAccess BodyRewriter::access_of(const clang::CallExpr& call, const BuiltinSpan& span,
                                      const std::vector<std::string>& arguments) {
    const clang::Expr* pointer = call.getArg(span.pointer);
    const clang::QualType element = pointee_of(pointer);
    const std::uint64_t size = tree_.size_of(element);
    const std::string base = tree_.address_of(arguments[span.pointer], element.getAddressSpace());
    std::string address = base;
    if (span.offset)
        address += fmt::format(" + (size_t)({}) * {}", arguments[*span.offset], span.offset_step * size);
    std::string length =
        span.count ? "(size_t)(" + arguments[*span.count] + ")" : std::to_string(span.length);
    if (span.stride) length = fmt::format("(({} - 1) * ({}) + 1)", length, arguments[*span.stride]);
    if (span.by_sub_group)
        length = fmt::format("(({} - 1) * get_max_sub_group_size() + get_sub_group_size())", length);

    const std::string builtin = call.getDirectCallee()->getNameAsString();
    const std::string type =
        tree_.name_of(element) + (span.aligned_to > 1 ? std::to_string(span.length) : "");
    return {{tree_.line_of(call.getBeginLoc()), writes(span.use), builtin, type},
            origins_.of(pointer),
            element.getAddressSpace(),
            address,
            fmt::format("{} * {}", length, size),
            address,
            tree_.alignment_of(element) * span.aligned_to,
            span.count.has_value(),
            base};
}

/// A copy by the whole group is put down to its last work-item, since the first is the one that programs
/// single out.
std::string BodyRewriter::watch_span(const clang::CallExpr& call, const BuiltinSpan& span,
                                     const PointerAccess& access, const std::vector<std::string>& arguments) {
    const clang::QualType element = pointee_of(call.getArg(span.pointer));
    const std::uint64_t size = tree_.size_of(element);
    Touch touch{access.site, span.use, false, access.origin, access.address, {{0, span.length * size}}};
    if (span.value && !is_kept_as_written(call.getArg(*span.value), tree_)) {
        touch.value = arguments[*span.value];
        touch.value_size = defined_runs(call.getArg(*span.value)->getType(), tree_.context()).front().size;
        touch.value_step = touch.value_size / (span.length * size);
    }
    Block block;
    if (span.by_sub_group) {
        touch.runs = {{0, size}};
        touch.address += fmt::format(
            " + (get_sub_group_local_id() + __clarion_element * get_max_sub_group_size()) * {}", size);
        block.run(
            fmt::format("for (size_t __clarion_element = 0; __clarion_element < {}; ++__clarion_element) {}",
                        span.length, watch(touch, tree_, unit_)));
        return block.giving("1");
    }
    if (!span.count) return watch(touch, tree_, unit_);

    if (span.use == Use::read) touch.runs = defined_runs(element, tree_.context());
    touch.address +=
        fmt::format(" + __clarion_element * ({}) * {}", span.stride ? arguments[*span.stride] : "1", size);
    block.run(fmt::format("__CLARION_FOR_GROUP(__clarion_element, ({})) {}", arguments[*span.count],
                          watch(touch, tree_, unit_)));
    return block.giving("1");
}

std::string BodyRewriter::guard_builtin(const clang::CallExpr& call, const std::vector<BuiltinSpan>& spans) {
    Block block;
    std::vector<std::string> arguments;
    for (const clang::Expr* argument : call.arguments())
        arguments.push_back(is_kept_as_written(argument, tree_) ? text(argument) : hold(block, argument));
    std::vector<std::string> guards;
    std::vector<std::string> watches;
    for (const BuiltinSpan& span : spans) {
        const PointerAccess access = access_of(call, span, arguments);
        guards.push_back(bounds_.guard(access));
        if (tree_.checks().any() && is_shared(access.space))
            watches.push_back(watch_span(call, span, access, arguments));
    }
    guards.insert(guards.end(), watches.begin(), watches.end());
    const std::string guard = fmt::format("{}", fmt::join(guards, " && "));

    // The whole group has to make the call and wait for its event, so a bad copy becomes an empty one.
    if (const std::optional<unsigned> count = spans.front().count) {
        arguments[*count] =
            block.declare("size_t", fmt::format("({0}) != 0 && {1} ? ({0}) : 0", arguments[*count], guard));
        return block.giving(call_text(call, arguments));
    }
    const std::string made = call_text(call, arguments);
    if (call.getType()->isVoidType()) return block.giving(fmt::format("if ({}) {}", guard, made));
    // Programs repeat a compare-and-exchange until it succeeds.
    const bool is_retried = call.getDirectCallee()->getName().starts_with("atomic_compare_exchange");
    const std::string result = block.declare(Block::type_of(made), is_retried ? "1" : "0");
    block.run(fmt::format("if ({}) {} = {}", guard, result, made));
    return block.giving(result);
}

}  // namespace clarion::check
