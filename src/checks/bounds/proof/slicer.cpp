#include "checks/bounds/proof/slicer.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace clarion::checks::bounds {

namespace {

using namespace rewrite;

/// The host follows a slice by recursion, on a thread of the program's.
constexpr std::size_t greatest_depth = 160;

void keep_effects(Node node, std::vector<Node>& kept) {
    if (node.op > Op::negation && node.op != Op::load) {
        kept.push_back(std::move(node));
    } else if (node.op == Op::poison && kept.empty()) {
        kept = std::move(node.operands);
    } else {
        for (Node& operand : node.operands) keep_effects(std::move(operand), kept);
    }
}

void renumber_guards(Node& node, const std::vector<std::int64_t>& numbers) {
    if (node.op >= Op::readable && node.op <= Op::below) node.a = numbers[node.a];
    for (Node& operand : node.operands) renumber_guards(operand, numbers);
}

}  // namespace

Slicer::Slicer(Rewriting& rewriting) : rewriting_(rewriting) {
    if (tree_.is_linked_later()) return;
    for (std::int64_t number = 0; number < position_variables; ++number) add_variable(context_.getSizeType());
    std::vector<const clang::FunctionDecl*> left_out;
    for (const clang::FunctionDecl* function : tree_.functions()) {
        if (!is_kernel(function) || !function->doesThisDeclarationHaveABody()) continue;
        try {
            add_kernel(*function);
        } catch (const Unsliceable&) {
            left_out.push_back(function);
        }
    }
    number_guards_in_source_order();
    for (const clang::FunctionDecl* kernel : left_out) {
        walk_with_callees(*kernel, [&](const clang::Stmt* part) {
            guards_.erase(part);
            loops_.erase(part);
        });
    }
}

/// They are met in the order in which the rewriter's own compiler evaluates arguments.
void Slicer::number_guards_in_source_order() {
    std::vector<std::tuple<std::size_t, std::size_t, std::int64_t>> met;
    for (const auto& [guarded, number] : guards_) {
        const Extent extent = tree_.extent_of(guarded->getSourceRange());
        met.emplace_back(extent.begin, extent.end, number);
    }
    std::ranges::sort(met);
    std::vector<std::int64_t> numbers(met.size());
    for (std::int64_t next = 0; const auto& [begin, end, number] : met) numbers[number] = next++;
    for (std::int64_t& number : llvm::make_second_range(guards_)) number = numbers[number];
    for (Node& function : slice_.functions) renumber_guards(function, numbers);
}

std::optional<std::int64_t> Slicer::start_of(const clang::FunctionDecl& kernel) const {
    const auto found = starts_.find(&kernel);
    return found != starts_.end() ? std::optional(found->second) : std::nullopt;
}

std::string Slicer::unless_proved(const clang::Expr* guarded, const std::string& test) const {
    const auto found = guards_.find(guarded);
    return found != guards_.end() ? fmt::format("__CLARION_GUARD_{}({})", found->second, test) : test;
}

Node Slicer::with(Node node, std::int64_t a, std::int64_t b) {
    node.a = a;
    node.b = b;
    return node;
}

Node Slicer::after(Nodes nodes, Type type) {
    Node all{type == truth ? Op::any : Op::poison, type};
    for (Node& node : nodes) keep_effects(std::move(node), all.operands);
    return all;
}

Node Slicer::in_turn(Nodes nodes) {
    const Type type = nodes.back().type;
    return nodes.size() == 1 ? std::move(nodes.back()) : Node{Op::last, type, std::move(nodes)};
}

Node Slicer::forget_from(std::int64_t first) const {
    const std::int64_t end = std::ssize(slice_.variables);
    return first != end ? Node{Op::forget, {}, {}, first, end} : Node{};
}

void Slicer::add_kernel(const clang::FunctionDecl& kernel) {
    const std::int64_t body = function_for(kernel).number;
    Nodes nodes;
    start_positions(nodes);
    for (const clang::ParmVarDecl* parameter : kernel.parameters())
        bind(nodes, variable_for(*parameter), *parameter, parameter->getType(), 0);
    nodes.push_back(with({Op::call}, body));
    starts_[&kernel] = std::ssize(slice_.functions);
    slice_.functions.push_back(after(std::move(nodes)));
}

/// Fills the part of a kernel's parameter that has this type and offset.
void Slicer::bind(Nodes& nodes, std::int64_t variable, const clang::ParmVarDecl& parameter,
                  clang::QualType type, std::int64_t offset) {
    if (type->isStructureType()) {
        for (const clang::FieldDecl* field : type->getAsRecordDecl()->getDefinition()->fields())
            bind(nodes, variable, parameter, field->getType(),
                 offset + static_cast<std::int64_t>(context_.getFieldOffset(field) / 8));
    } else if (type->isIntegerType() || (type->isPointerType() && parameter.getType()->isPointerType())) {
        nodes.push_back(write({advanced(whole(variable, type).address, constant(offset, longest), 1), type},
                              {Op::argument, type_of(type), {}, parameter.getFunctionScopeIndex(), offset}));
    }
}

const Slicer::Function& Slicer::function_for(const clang::FunctionDecl& definition) {
    const auto [entry, is_new] = functions_.try_emplace(&definition);
    Function& function = entry->second;
    if (!is_new && function.number < 0) throw Unsliceable{};
    if (!is_new) return function;

    function.result = add_variable(definition.getReturnType());
    for (const clang::ParmVarDecl* parameter : definition.parameters()) variable_for(*parameter);
    const FlowFacts flow(definition, tree_, rewriting_.barriers);
    const llvm::SaveAndRestore<const FlowFacts*> within(flow_, &flow);
    const llvm::SaveAndRestore giving(result_, whole(function.result, definition.getReturnType()));
    Node body = statement(definition.getBody());
    function.depth = depth_of(body);
    if (function.depth > greatest_depth) throw Unsliceable{};
    function.end = std::ssize(slice_.variables);
    function.number = std::ssize(slice_.functions);
    slice_.functions.push_back(std::move(body));
    return function;
}

std::size_t Slicer::depth_of(const Node& node) {
    auto deepest = static_cast<std::size_t>(node.op == Op::call ? node.b : 0);
    for (const Node& operand : node.operands) deepest = std::max(deepest, depth_of(operand));
    return deepest + 1;
}

/// Forgetting is always safe, and keeps the host's states small.
Node Slicer::statement(const clang::Stmt* part) {
    if (part == nullptr) return {};
    const std::int64_t first = std::ssize(slice_.variables);
    Nodes nodes;
    nodes.push_back(bare_statement(*part));
    if (!llvm::isa<clang::DeclStmt>(part)) nodes.push_back(forget_from(first));
    return after(std::move(nodes));
}

Node Slicer::bare_statement(const clang::Stmt& part) {
    if (const auto* expression = llvm::dyn_cast<clang::Expr>(&part)) {
        const auto* step = llvm::dyn_cast<clang::UnaryOperator>(expression);
        return step != nullptr && step->isIncrementDecrementOp() ? update(*step, step->getSubExpr(), false)
                                                                 : value(expression);
    }
    if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(&part)) return declare(*group);
    if (const auto* among = llvm::dyn_cast<clang::SwitchStmt>(&part)) return cases(*among);
    if (const auto* text = llvm::dyn_cast<clang::AsmStmt>(&part)) return assembly(*text);
    if (const std::optional<Branch> branch = branch_at(&part)) {
        if (is_loop(&part)) return loop(part, *branch);
        return make(Op::choose, {}, condition_of(part, branch->condition), statement(branch->chosen[0]),
                    statement(branch->chosen[1]));
    }
    if (const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(&part)) {
        if (exit->getRetValue() == nullptr) return {Op::leave_function};
        Node result = value(exit->getRetValue());
        return make(Op::last, {}, write(result_, std::move(result)), Node{Op::leave_function});
    }
    if (llvm::isa<clang::BreakStmt>(part)) return {Op::leave_loop};
    if (llvm::isa<clang::ContinueStmt>(part)) return {Op::next_turn};
    if (!llvm::isa<clang::CompoundStmt, clang::NullStmt, clang::AttributedStmt>(part)) throw Unsliceable{};
    Nodes nodes;
    for (const clang::Stmt* child : part.children()) nodes.push_back(statement(child));
    return after(std::move(nodes));
}

Node Slicer::declare(const clang::DeclStmt& group) {
    Nodes nodes;
    for (const clang::Decl* declaration : group.decls()) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
        if (variable == nullptr || is_shared(variable->getType().getAddressSpace())) continue;
        const std::int64_t number = variable_for(*variable);
        nodes.push_back({Op::forget, {}, {}, number, number + 1});
        if (!variable->hasInit()) continue;
        nodes.push_back(write(whole(number, variable->getType()), value(variable->getInit())));
        nodes.push_back(forget_from(number + 1));
    }
    return after(std::move(nodes));
}

Node Slicer::loop(const clang::Stmt& part, const Branch& branch) {
    loops_.insert(&part);
    Node before = statement(branch.before);
    Node test = branch.condition != nullptr ? condition_of(part, branch.condition) : constant(1, truth);
    Node step;
    if (const auto* counting = llvm::dyn_cast<clang::ForStmt>(&part)) step = statement(counting->getInc());
    if (llvm::isa<clang::DoStmt>(part))
        step = make(Op::choose, {}, std::exchange(test, constant(1, truth)), Node{}, Node{Op::leave_loop});
    const std::string pragma = tree_.unroll_pragma_of(part);
    const bool unrolls = pragma.starts_with("#pragma unroll") && pragma != "#pragma unroll 1";
    return make(
        Op::last, {}, std::move(before),
        with(make(Op::loop, {}, std::move(test), statement(branch.chosen.back()), std::move(step)), unrolls));
}

/// A label deeper in the body is a statement that cannot be sliced.
Node Slicer::cases(const clang::SwitchStmt& among) {
    if (!llvm::isa<clang::CompoundStmt>(among.getBody())) throw Unsliceable{};
    Node body{Op::cases};
    for (const clang::Stmt* part : among.getBody()->children()) {
        while (const auto* label = llvm::dyn_cast<clang::SwitchCase>(part)) {
            body.operands.push_back({Op::label});
            part = label->getSubStmt();
        }
        body.operands.push_back(statement(part));
    }
    Node chosen = value(among.getCond());
    if (flow_->may_split_group(among))
        chosen = make(Op::agreed, truth, after(all_of(std::move(chosen)), truth));
    return make(Op::last, {}, std::move(chosen), std::move(body));
}

Node Slicer::assembly(const clang::AsmStmt& part) {
    Nodes nodes;
    bool may_write_anywhere = part.getNumClobbers() != 0;
    for (const clang::Stmt* operand : part.children()) {
        if (llvm::cast<clang::Expr>(operand)->HasSideEffects(context_)) throw Unsliceable{};
    }
    for (const clang::Expr* input : part.inputs()) {
        may_write_anywhere |= input->isGLValue() || input->getType()->isPointerType();
        nodes.push_back(input->isGLValue() ? address_of(input) : value(input));
    }
    for (const clang::Expr* output : part.outputs())
        nodes.push_back(write(place(output, nullptr), {Op::poison, type_of(output->getType())}));
    if (may_write_anywhere)
        nodes.push_back(with(make(Op::clobber, {}, Node{Op::poison, pointer_type_}), 0, 1));
    return after(std::move(nodes));
}

}  // namespace clarion::checks::bounds
