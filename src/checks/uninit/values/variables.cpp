#include "checks/uninit/values/variables.hpp"

#include "rewrite/analysis/builtins.hpp"

namespace clarion::checks::uninit {

namespace {

using namespace rewrite;

/// Adds the offsets of the members on the way from an lvalue to its variable, and gives that variable's name.
const clang::Expr* add_members(const clang::Expr* lvalue, std::uint64_t& offset, const Tree& tree) {
    while (true) {
        lvalue = lvalue->IgnoreParenImpCasts();
        if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(lvalue)) {
            offset += tree.context().getFieldOffset(member->getMemberDecl()) / 8;
            lvalue = member->getBase();
        } else if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(lvalue)) {
            lvalue = element->getBase();
        } else if (const auto* lanes = llvm::dyn_cast<clang::ExtVectorElementExpr>(lvalue)) {
            lvalue = lanes->getBase();
        } else {
            return lvalue;
        }
    }
}

bool is_private_data(const clang::VarDecl& variable, const Tree& tree) {
    const clang::QualType type = variable.getType();
    const clang::QualType element = tree.context().getBaseElementType(type);
    return variable.hasLocalStorage() && !is_shared(type.getAddressSpace()) && !variable.getName().empty() &&
           !type->isIncompleteType() && tree.context().getTypeSize(type) != 0 &&
           (element->isScalarType() || element->isVectorType() || element->isRecordType());
}

}  // namespace

std::optional<Place> Place::of(const AccessOperator& access, const Tree& tree) {
    const clang::Expr* lvalue = access.lvalue;
    const std::optional<AccessPath> path = path_of(lvalue, tree);
    if (!path || path->literal != nullptr) return std::nullopt;
    Place place{.form = access.form,
                .lvalue = lvalue,
                .variable = path->variable,
                .pointer = path->pointer,
                .space = path->pointer != nullptr ? space_behind(path->pointer)
                                                  : path->variable->getType().getAddressSpace()};
    if (place.variable != nullptr) place.name = add_members(lvalue, place.offset, tree);

    const Lanes value(lvalue->getType(), tree);
    std::vector<unsigned> lanes;
    for (const AccessPath::Step& step : path->steps) {
        std::vector<unsigned> chosen = step.lanes;
        if (step.index != nullptr) {
            const auto index = static_cast<std::uint64_t>(tree.constant_value(step.index).value_or(-1));
            const std::uint64_t size = step.within_vector ? value.size
                                                          : tree.size_of(step.array->getType()) /
                                                                std::max<std::uint64_t>(step.length, 1);
            if (index >= step.length) {
                place.indices.push_back({step.index, size, step.length});
            } else if (step.within_vector) {
                chosen = {static_cast<unsigned>(index)};
            } else {
                place.offset += index * size;
            }
        }
        for (unsigned& lane : chosen) lane = lane < lanes.size() ? lanes[lane] : lane;
        lanes = std::move(chosen);
    }

    place.size = lanes.empty() ? tree.size_of(lvalue->getType()) : (std::ranges::max(lanes) + 1) * value.size;
    if (lanes.empty()) place.links = {copy_of(place.size)};
    for (const unsigned lane : lanes)
        place.links.push_back(copy_of(value.size, lane * value.size, place.links.size() * value.size));
    return place;
}

void Place::for_each_offset(llvm::function_ref<void(std::uint64_t)> visit) const {
    std::uint64_t count = 1;
    for (const Index& index : indices) count *= index.length;
    for (std::uint64_t number = 0; number < count; ++number) {
        std::uint64_t at = offset;
        std::uint64_t rest = number;
        for (const Index& index : indices) {
            at += rest % index.length * index.step;
            rest /= index.length;
        }
        visit(at);
    }
}

Variables::Variables(const Tree& tree) : tree_(tree) {
    for (const clang::FunctionDecl* function : tree.functions()) {
        if (function->doesThisDeclarationHaveABody()) survey(*function);
    }
}

void Variables::survey(const clang::FunctionDecl& function) {
    std::vector<const clang::VarDecl*> declared(function.param_begin(), function.param_end());
    std::set<const clang::VarDecl*> unseen;
    std::set<const clang::Stmt*> plain_names;
    walk(function.getBody(), [&](const clang::Stmt* statement) {
        note_opaque(*statement, unseen);
        if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(statement)) {
            for (const clang::Decl* declaration : group->decls())
                declared.push_back(llvm::dyn_cast<clang::VarDecl>(declaration));
        } else if (llvm::isa<clang::UnaryExprOrTypeTraitExpr>(statement)) {
            walk(statement, [&](const clang::Stmt* part) { plain_names.insert(part); });
        } else if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(statement)) {
            const auto* variable = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
            if (variable != nullptr && !plain_names.contains(name))
                exposed_.insert(exposures_[name] = variable);
        } else if (const auto* expression = llvm::dyn_cast<clang::Expr>(statement)) {
            const std::optional<AccessOperator> access = access_by(expression);
            if (std::optional<Place> place = access ? Place::of(*access, tree_) : std::nullopt)
                plain_names.insert(places_.emplace(statement, std::move(*place)).first->second.name);
        }
    });

    clang::CFG::BuildOptions options;
    options.setAllAlwaysAdd();
    options.AddLoopExit = true;
    const Function& added = functions_.emplace_back(
        Function{&function, clang::CFG::buildCFG(&function, function.getBody(), &tree_.context(), options)});
    if (!added.graph)
        throw Unsupported("Clang cannot follow the paths through " + function.getNameAsString() + "()");
    std::uint64_t& size = sizes_[&function];
    for (const clang::VarDecl* variable : declared) {
        if (variable == nullptr || !is_private_data(*variable, tree_) || is_too_large(*variable) ||
            unseen.contains(variable))
            continue;
        runs_[variable] = {size, tree_.size_of(variable->getType())};
        size += runs_[variable].size;
    }
}

void Variables::note_opaque(const clang::Stmt& statement, std::set<const clang::VarDecl*>& unseen) {
    const auto note_pointer = [&](const clang::Stmt* operand) {
        const auto* pointer = llvm::dyn_cast_or_null<clang::Expr>(operand);
        if (pointer != nullptr && pointer->getType()->isPointerType() &&
            may_be_private(space_behind(pointer)) && !tree_.is_null(pointer))
            opaque_.insert(pointer);
    };
    if (const auto* assembly = llvm::dyn_cast<clang::AsmStmt>(&statement)) {
        llvm::for_each(assembly->inputs(), note_pointer);
        for (const clang::Expr* output : assembly->outputs()) {
            const AccessPath path = path_of(output, tree_).value_or(AccessPath{});
            unseen.insert(path.variable);
            note_pointer(path.pointer);
        }
    } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement)) {
        const clang::FunctionDecl* callee = call->getDirectCallee();
        if (callee != nullptr && !tree_.is_users(callee) && spans_of(*call).empty() && !is_barrier(*call) &&
            !only_looks_at_pointers(*callee))
            llvm::for_each(call->arguments(), note_pointer);
    } else if (llvm::isa<clang::AtomicExpr>(statement)) {
        llvm::for_each(statement.children(), note_pointer);
    }
}

bool Variables::is_too_large(const clang::VarDecl& variable) const {
    return is_private_data(variable, tree_) && tree_.size_of(variable.getType()) > largest;
}

void Variables::for_each_run(const Place& place, llvm::function_ref<void(Run)> visit) const {
    const std::uint64_t start = run_of(place.variable).offset;
    place.for_each_offset([&](std::uint64_t offset) {
        for (const Link& link : place.links) visit({start + offset + link.from.offset, link.from.size});
    });
}

const clang::VarDecl* Variables::exposed_by(const clang::Stmt& statement) const {
    const auto found = exposures_.find(&statement);
    return found != exposures_.end() ? found->second : nullptr;
}

const Place* Variables::place_of(const clang::Stmt& operation) const {
    const auto found = places_.find(&operation);
    return found != places_.end() ? &found->second : nullptr;
}

/// `states` has that in which each block is entered. Clang numbers blocks from a function's end.
bool Variables::sweep(const Function& function, std::vector<Bytes>& states, Analysis& analysis,
                      Direction direction) {
    const bool is_forward = direction == Direction::forward;
    const auto each = [](const auto& range, bool in_reverse, const auto& visit) {
        if (in_reverse) std::for_each(range.rbegin(), range.rend(), visit);
        if (!in_reverse) std::for_each(range.begin(), range.end(), visit);
    };
    bool has_changed = false;
    each(*function.graph, is_forward, [&](const clang::CFGBlock* block) {
        Bytes state = states[block->getBlockID()];
        if (block == &function.graph->getEntry())
            has_changed |= analysis.at_entry(*function.declaration, state);
        each(*block, !is_forward, [&](const clang::CFGElement& element) {
            if (const auto statement = element.getAs<clang::CFGStmt>())
                has_changed |= analysis.at(*statement->getStmt(), state);
            if (const auto end = element.getAs<clang::CFGLoopExit>())
                has_changed |= analysis.at(*end->getLoopStmt(), state);
        });
        for (const clang::CFGBlock* next : is_forward ? block->succs() : block->preds()) {
            if (next == nullptr) continue;  // Behind a condition that is constant.
            has_changed |= states[next->getBlockID()].add(state);
        }
    });
    return has_changed;
}

void Variables::solve(Analysis& analysis, Direction direction) const {
    std::map<const Function*, std::vector<Bytes>> states;
    for (const Function& function : functions_) states[&function].resize(function.graph->getNumBlockIDs());
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const Function& function : functions_)
            has_changed |= sweep(function, states[&function], analysis, direction);
    }
}

}  // namespace clarion::checks::uninit
