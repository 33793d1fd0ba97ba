#include <fmt/format.h>

#include "rewrite/body.hpp"
#include "rewrite/functions.hpp"

namespace clarion::rewrite {

namespace {

std::string call_text(const clang::CallExpr& call, const std::vector<std::string>& arguments) {
    return fmt::format("{}({})", call.getDirectCallee()->getNameAsString(), fmt::join(arguments, ", "));
}

clang::QualType pointee_of(const clang::Expr* pointer) {
    return pointer->getType()->getPointeeType();
}

/// A memory order has to stay a constant and a format a literal, 0 is an event only while it is one, and no
/// variable can hold an image.
bool is_kept_as_written(const clang::Expr* argument, const Tree& tree) {
    const clang::Expr* written = argument->IgnoreParenImpCasts();
    return argument->getType()->isOpenCLSpecificType() || llvm::isa<clang::StringLiteral>(written) ||
           (written->getType()->isIntegerType() && tree.constant_value(written));
}

}  // namespace

std::string BodyRewriter::argument_text(const clang::CallExpr& call, std::size_t position) {
    const auto number = static_cast<unsigned>(position);
    const std::optional<Extent> sampler = tree_.extent_of_named_sampler(call, number);
    return sampler ? tree_.text_of(*sampler, {}) : text(call.getArg(number));
}

std::string BodyRewriter::slots_passed_with(const clang::Expr* argument) {
    const std::string slots = only_type_matters_ ? "" : provenances_.slots_of(argument);
    return slots.empty() ? "0" : slots;
}

std::string BodyRewriter::call_users(const clang::CallExpr& call) {
    const clang::FunctionDecl& callee = *call.getDirectCallee();
    const bool to_kernel = is_kernel(&callee);
    Block block;
    bool needs_block = false;
    Texts arguments;
    std::map<int, std::pair<std::string, std::string>> pointers;  // Provenance and address, by position.
    for (const clang::Expr* argument : call.arguments()) {
        if (!provenances_.tracks(argument->getType())) {
            pointers[static_cast<int>(arguments.size())].first = slots_passed_with(argument);
            arguments.push_back(argument_text(call, arguments.size()));
            continue;
        }
        const bool is_null = only_type_matters_ || tree_.is_null(argument);
        const Provenance provenance = is_null ? Provenance{"__clarion_null()"} : provenances_.of(argument);
        const bool held = !is_null && (provenance.needs_evaluation || to_kernel);
        needs_block |= held;
        arguments.push_back(held ? hold(block, argument) : text(argument));
        pointers[static_cast<int>(arguments.size()) - 1] = {
            provenance.text,
            is_null ? "0" : tree_.address_of(arguments.back(), pointee_of(argument).getAddressSpace())};
    }
    const std::string of_result =
        provenances_.tracks(call.getType()) ? provenances_.variable_for(&call) : provenances_.slots_of(&call);
    for (const auto& [type, name, pointer, forwarded] : hidden_parameters(callee, rewriting_, &call)) {
        const auto& [provenance, address] = pointers[pointer];
        arguments.push_back(forwarded.empty()
                                ? "__clarion->" + name
                                : fmt::format(fmt::runtime(forwarded), provenance, address, of_result));
    }
    const std::string made = call_text(call, arguments);
    const Texts after = only_type_matters_ ? Texts{} : ask(&Plugin::after_call, callee);
    if (after.empty()) return needs_block ? block.giving(made) : made;
    if (call.getType()->isVoidType())
        return block.giving(fmt::format("{}; {}", made, fmt::join(after, "; ")));
    const std::string result = block.declare(type_of(&call), made);
    block.run_all(after);
    return block.giving(result);
}

std::string BodyRewriter::rewrite_barrier(const clang::CallExpr& call) {
    Block block;
    Texts arguments;
    const bool is_wait = call.getDirectCallee()->getName() == "wait_group_events";
    for (const clang::Expr* argument : call.arguments())
        arguments.push_back(is_wait || tree_.constant_value(argument) ? text(argument)
                                                                      : hold(block, argument));
    if (!is_wait && rewriting_.instrumentation.has(Need::shadow)) {
        block.run_all(ask(&Plugin::on_barrier, call, arguments));
        block.run("__CLARION_SPACER");
        arguments[0] = fmt::format("({}) | __CLARION_SHADOW_FENCES", arguments[0]);
    }
    block.run(call_text(call, arguments));
    return block.giving("__CLARION_SPACER");
}

PointerAccess BodyRewriter::access_of(const clang::CallExpr& call, const BuiltinSpan& span,
                                      const Texts& arguments) {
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
            provenances_.of(pointer),
            element.getAddressSpace(),
            address,
            fmt::format("{} * {}", length, size),
            address,
            tree_.alignment_of(element) * span.aligned_to,
            span.count.has_value(),
            base,
            span.reads(),
            pointer};
}

/// A copy by the whole group is put down to its last work-item, since the first is the one that programs
/// single out.
std::string BodyRewriter::hook_span(const clang::CallExpr& call, const BuiltinSpan& span,
                                    const PointerAccess& access, const Texts& arguments) {
    const clang::QualType element = pointee_of(call.getArg(span.pointer));
    const std::uint64_t size = tree_.size_of(element);
    Access whole{.use = span.use,
                 .provenance = access.provenance.text,
                 .address = access.address,
                 .space = access.space,
                 .origin = &call,
                 .arguments = arguments,
                 .is_exchange = span.is_exchange};
    std::vector<Run> runs{{0, span.length * size}};
    if (span.value && !is_kept_as_written(call.getArg(*span.value), tree_)) {
        whole.value = arguments[*span.value];
        whole.value_size = defined_runs(call.getArg(*span.value)->getType(), tree_.context()).front().size;
        whole.value_step = whole.value_size / (span.length * size);
    }
    if (!span.by_sub_group && !span.count) return hook_runs(whole, access.site, runs);

    std::string loop;
    if (span.by_sub_group) {
        runs = {{0, size}};
        whole.address += fmt::format(
            " + (get_sub_group_local_id() + __clarion_element * get_max_sub_group_size()) * {}", size);
        loop = fmt::format("for (size_t __clarion_element = 0; __clarion_element < {}; ++__clarion_element) ",
                           span.length);
    } else {
        if (span.use == Use::read) runs = defined_runs(element, tree_.context());
        whole.address += fmt::format(" + __clarion_element * ({}) * {}",
                                     span.stride ? arguments[*span.stride] : "1", size);
        whole.element = "__clarion_element";
        loop = fmt::format("__CLARION_FOR_GROUP(__clarion_element, ({})) ", arguments[*span.count]);
    }
    Block block;
    block.run(loop + hook_runs(whole, access.site, runs));
    return block.giving("1");
}

std::string BodyRewriter::rewrite_builtin(const clang::CallExpr& call,
                                          const std::vector<BuiltinSpan>& spans) {
    Block block;
    Texts arguments;
    for (const clang::Expr* argument : call.arguments())
        arguments.push_back(is_kept_as_written(argument, tree_) ? argument_text(call, arguments.size())
                                                                : hold(block, argument));
    Texts guards;
    for (const auto& plugin : rewriting_.plugins) {
        if (!plugin->watches(call)) continue;
        block.run(plugin->on_builtin(call, arguments));
        guards.push_back(plugin->guard_builtin(call, arguments));
    }
    std::erase(guards, "");
    if (spans.empty() && guards.empty()) return block.giving(call_text(call, arguments));

    Texts hooks;
    for (const BuiltinSpan& span : spans) {
        const PointerAccess access = access_of(call, span, arguments);
        llvm::append_range(guards, ask(&Plugin::guard_pointer, access));
        if (rewriting_.instrumentation.has(Need::accesses) && is_shared(access.space))
            hooks.push_back(hook_span(call, span, access, arguments));
    }
    llvm::append_range(guards, hooks);
    const std::string guard = Block::all_of(guards);

    // The whole group has to make the call and wait for its event, so a bad copy becomes an empty one.
    if (const std::optional<unsigned> count = spans.empty() ? std::nullopt : spans.front().count) {
        // One work-item marks the shadows for all, after what they did before and ahead of what they do next.
        const bool marks = rewriting_.instrumentation.has(Need::shadow);
        if (marks) block.run("__CLARION_SPACER; __CLARION_MEET()");
        arguments[*count] =
            block.declare("size_t", fmt::format("({0}) != 0 && {1} ? ({0}) : 0", arguments[*count], guard));
        if (marks) block.run("__CLARION_SPACER; __CLARION_MEET()");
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

}  // namespace clarion::rewrite
