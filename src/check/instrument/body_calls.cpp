#include <fmt/format.h>

#include "check/instrument/body.hpp"

namespace clarion::check {

namespace {

std::string call_text(const clang::CallExpr& call, const std::vector<std::string>& arguments) {
    return fmt::format("{}({})", call.getDirectCallee()->getNameAsString(), fmt::join(arguments, ", "));
}

clang::QualType pointee_of(const clang::Expr* pointer) {
    return pointer->getType()->getPointeeType();
}

}  // namespace

/// Passes what add_parameters() declares.
std::string BodyRewriter::call_users(const clang::CallExpr& call) {
    const bool to_kernel = is_kernel(call.getDirectCallee());
    Block block;
    bool needs_block = false;
    std::vector<std::string> arguments;
    std::vector<std::string> added{to_kernel ? "__clarion->report, __clarion->launch, __clarion->has_svm"
                                             : "__clarion"};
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
        added.push_back(to_kernel ? fmt::format("__clarion_to_argument({}, {})", origin.text, address)
                                  : origin.text);
    }
    if (call.getType()->isPointerType()) added.push_back("&" + origins_.shadow(&call));
    arguments.insert(arguments.end(), added.begin(), added.end());
    return needs_block ? block.giving(call_text(call, arguments)) : call_text(call, arguments);
}

std::string BodyRewriter::mark_barrier(const clang::CallExpr& call) {
    std::vector<std::string> arguments;
    for (const clang::Expr* argument : call.arguments()) arguments.push_back(text(argument));
    Block block;
    block.run(call_text(call, arguments));
    return block.giving("__CLARION_AFTER_BARRIER");
}

std::string BodyRewriter::guard_span(const clang::CallExpr& call, const BuiltinSpan& span,
                                     const std::vector<std::string>& arguments) {
    const clang::Expr* pointer = call.getArg(span.pointer);
    const clang::QualType element = pointee_of(pointer);
    const std::uint64_t size = tree_.size_of(element);
    std::string address = tree_.address_of(arguments[span.pointer], element.getAddressSpace());
    if (span.offset)
        address += fmt::format(" + (size_t)({}) * {}", arguments[*span.offset], span.offset_step * size);
    std::string length =
        span.count ? "(size_t)(" + arguments[*span.count] + ")" : std::to_string(span.length);
    if (span.stride) length = fmt::format("(({} - 1) * ({}) + 1)", length, arguments[*span.stride]);

    const std::string builtin = call.getDirectCallee()->getNameAsString();
    const std::string type =
        tree_.name_of(element) + (span.aligned_to > 1 ? std::to_string(span.length) : "");
    return bounds_.guard(PointerAccess{{tree_.line_of(call.getBeginLoc()), span.writes, builtin, type},
                                       origins_.of(pointer),
                                       element.getAddressSpace(),
                                       address,
                                       fmt::format("{} * {}", length, size),
                                       address,
                                       tree_.alignment_of(element) * span.aligned_to,
                                       span.count.has_value()});
}

std::string BodyRewriter::guard_builtin(const clang::CallExpr& call, const std::vector<BuiltinSpan>& spans) {
    Block block;
    std::vector<std::string> arguments;
    for (const clang::Expr* argument : call.arguments()) {
        // A memory order has to stay a constant, and 0 is an event only while it is one.
        const clang::Expr* written = argument->IgnoreParenImpCasts();
        const bool stays = argument->getType()->isEventT() ||
                           (written->getType()->isIntegerType() && tree_.constant_value(written));
        arguments.push_back(stays ? text(argument) : hold(block, argument));
    }
    std::vector<std::string> guards;
    guards.reserve(spans.size());
    for (const BuiltinSpan& span : spans) guards.push_back(guard_span(call, span, arguments));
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
    const bool is_retried = call.getDirectCallee()->getName().startswith("atomic_compare_exchange");
    const std::string result = block.declare(Block::type_of(made), is_retried ? "1" : "0");
    block.run(fmt::format("if ({}) {} = {}", guard, result, made));
    return block.giving(result);
}

}  // namespace clarion::check
