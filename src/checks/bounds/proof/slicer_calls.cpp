#include "checks/bounds/proof/slicer.hpp"

namespace clarion::checks::bounds {

namespace {

using namespace rewrite;

/// In the order of Position.
constexpr std::array work_item_functions{"get_global_id",    "get_local_id",   "get_group_id",
                                         "get_global_size",  "get_local_size", "get_num_groups",
                                         "get_global_offset"};

bool may_change_variables(const clang::Expr* expression) {
    const auto leads_to_them = [](const clang::Expr* argument) {
        return argument->getType()->isPointerType() || argument->getType()->isRecordType();
    };
    bool changes = false;
    walk(expression, [&](const clang::Stmt* part) {
        const auto* operation = llvm::dyn_cast<clang::Expr>(part);
        const auto access = operation != nullptr ? access_by(operation) : std::nullopt;
        const auto* call = llvm::dyn_cast<clang::CallExpr>(part);
        changes |= (access && access->form != AccessOperator::Form::load) ||
                   (call != nullptr && llvm::any_of(call->arguments(), leads_to_them));
    });
    return changes;
}

/// The rewriter evaluates some pointers ahead of the arguments before them.
bool may_depend_on_order(const clang::CallExpr& call) {
    bool changes = false;
    for (const clang::Expr* argument : call.arguments()) {
        changes |= may_change_variables(argument);
        if (changes && argument != call.getArg(0) && argument->getType()->isPointerType() &&
            !llvm::isa<clang::DeclRefExpr>(argument->IgnoreParenCasts()))
            return true;
    }
    return false;
}

/// Clang copies a struct variable at the call, when later arguments may have changed it.
bool may_be_copied_late(const clang::Expr* argument, const clang::CallExpr& call, const Tree& tree) {
    const auto has_effects = [&](const clang::Expr* each) { return each->HasSideEffects(tree.context()); };
    const std::optional<AccessPath> path = path_of(argument->IgnoreParenImpCasts(), tree);
    const auto is_fixed = [&](const AccessPath::Step& step) {
        return step.index == nullptr || tree.constant_value(step.index);
    };
    return argument->getType()->isRecordType() && path && path->variable != nullptr &&
           llvm::all_of(path->steps, is_fixed) && llvm::any_of(call.arguments(), has_effects);
}

}  // namespace

void Slicer::start_positions(Nodes& nodes) const {
    const clang::QualType size = context_.getSizeType();
    for (const std::int64_t number : used_positions_)
        nodes.push_back(
            write(whole(number, size), {Op::position, type_of(size), {}, number / 3, number % 3}));
}

Node Slicer::call(const clang::CallExpr& expression) {
    const clang::FunctionDecl* callee = expression.getDirectCallee();
    if (callee == nullptr) throw Unsliceable{};
    if (tree_.is_users(callee)) return call_users(expression, *callee->getDefinition());
    const std::string name = callee->getNameAsString();
    std::optional<Node> result =
        expression.getType()->isIntegerType() ? integer_builtin(expression, name) : std::nullopt;
    return result ? std::move(*result) : other_builtin(expression, name);
}

/// Without recursion, each variable can have one place. The arguments may call the same function, though.
Node Slicer::call_users(const clang::CallExpr& expression, const clang::FunctionDecl& callee) {
    if (is_kernel(&callee) || callee.getNumParams() != expression.getNumArgs() ||
        may_depend_on_order(expression))
        throw Unsliceable{};
    const Function& function = function_for(callee);
    const std::int64_t first = std::ssize(slice_.variables);
    Nodes nodes;
    Nodes passing;
    for (const auto& [parameter, argument] : llvm::zip(callee.parameters(), expression.arguments())) {
        const clang::QualType type = parameter->getType();
        if (type_of(type) != type_of(argument->getType())) throw Unsliceable{};
        passing.push_back(write(whole(variable_for(*parameter), type), hold(nodes, value(argument), type)));
        if (may_be_copied_late(argument, expression, tree_))
            passing.push_back(make(Op::choose, {}, Node{Op::any, truth},
                                   write(whole(variable_for(*parameter), type), value(argument)), Node{}));
    }
    nodes.push_back(after(std::move(passing)));
    nodes.push_back(forget_from(first));
    nodes.push_back({Op::call, {}, {}, function.number, static_cast<std::int64_t>(function.depth)});
    const clang::QualType type = callee.getReturnType();
    Node result = hold(nodes, read(whole(function.result, type), type), type);
    nodes.push_back({Op::forget, {}, {}, function.result, function.end});
    nodes.push_back(std::move(result));
    return in_turn(std::move(nodes));
}

std::optional<Node> Slicer::integer_builtin(const clang::CallExpr& expression, llvm::StringRef name) {
    const Type type = type_of(expression.getType());
    const auto argument = [&](unsigned position) { return value(expression.getArg(position)); };
    if (const auto* found = llvm::find(work_item_functions, name); found != work_item_functions.end()) {
        const std::int64_t dimension = tree_.constant_value(expression.getArg(0)).value_or(-1);
        if (dimension < 0 || dimension > 2) return std::nullopt;
        const std::int64_t number = 3 * (found - work_item_functions.begin()) + dimension;
        used_positions_.insert(number);
        return read(whole(number, expression.getType()), expression.getType());
    }
    if (name == "min" || name == "max")
        return make(name == "min" ? Op::min : Op::max, type, argument(0), argument(1));
    if (name != "clamp" && name != "mul24" && name != "mad24") return std::nullopt;

    // These are undefined for some arguments.
    Nodes nodes;
    Nodes given;
    for (const clang::Expr* each : expression.arguments())
        given.push_back(hold(nodes, value(each), each->getType()));
    const auto unless_less = [&](Node left, Node right, Node result) {
        return make(Op::choose, type, make(Op::less, truth, std::move(left), std::move(right)),
                    Node{Op::poison, type}, std::move(result));
    };
    Node result;
    if (name == "clamp") {
        result = unless_less(given[2], given[1],
                             make(Op::min, type, make(Op::max, type, given[0], given[1]), given[2]));
    } else {
        const std::int64_t least = type.is_signed ? -(1 << 23) : 0;
        result = make(Op::multiply, type, given[0], given[1]);
        for (const Node& factor : {given[0], given[1]})
            result =
                unless_less(factor, constant(least, type),
                            unless_less(constant(least + (1 << 24) - 1, type), factor, std::move(result)));
        if (name == "mad24") result = make(Op::add, type, std::move(result), given[2]);
    }
    nodes.push_back(std::move(result));
    return in_turn(std::move(nodes));
}

/// A copy by a group or a sub-group is taken to go anywhere, so its guards may fail.
Node Slicer::other_builtin(const clang::CallExpr& expression, llvm::StringRef name) {
    const std::vector<BuiltinSpan> spans = spans_of(expression);
    Nodes nodes;
    Nodes given;
    for (const clang::Expr* argument : expression.arguments()) {
        const bool is_needed =
            argument->getType()->isPointerType() || (!spans.empty() && argument->getType()->isIntegerType());
        if (!is_needed) nodes.push_back(value(argument));
        given.push_back(is_needed ? hold(nodes, value(argument), argument->getType()) : Node{});
    }
    for (const BuiltinSpan& span : spans) {
        const clang::Expr* guarded = expression.getArg(span.pointer);
        const std::uint64_t size = tree_.size_of(guarded->getType()->getPointeeType());
        Node address =
            span.count || span.by_sub_group ? Node{Op::poison, pointer_type_} : given[span.pointer];
        if (span.offset)
            address = advanced(std::move(address), given[*span.offset],
                               static_cast<std::int64_t>(span.offset_step * size));
        address = guard_alignment(guarded, std::move(address), span.aligned_to);
        if (span.reads()) address = guard(Op::readable, guarded, std::move(address), span.length * size);
        if (writes(span.use)) address = guard(Op::writable, guarded, std::move(address), span.length * size);
        nodes.push_back(std::move(address));
    }
    for (const auto& [argument, address] : llvm::zip(expression.arguments(), given)) {
        if (argument->getType()->isPointerType() && may_point_to_private(argument) &&
            !name.starts_with("vload"))
            nodes.push_back(with(make(Op::clobber, {}, address), 0, 1));
    }
    return after(std::move(nodes), type_of(expression.getType()));
}

}  // namespace clarion::checks::bounds
