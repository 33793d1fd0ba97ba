#include "checks/uninit/private/doubts.hpp"

#include <numeric>

#include "checks/uninit/private/fills.hpp"
#include "rewrite/analysis/builtins.hpp"

namespace clarion::checks::uninit {

Doubts::Doubts(const Tree& tree, const Variables& variables, Routes& routes)
    : tree_(tree),
      variables_(variables),
      routes_(routes),
      has_exposed_marks_(tree.is_linked_later()),
      stores_through_pointers_(tree.is_linked_later()),
      granule_(tree.is_linked_later() ? 1 : 8) {
    variables.solve(*this, Variables::Direction::forward);
}

bool Doubts::has_parameter(const clang::FunctionDecl& function, unsigned position) const {
    if (tree_.is_linked_later()) return routes_.keeps_parameter(function, position);
    const clang::FunctionDecl* definition = function.getDefinition();
    return definition != nullptr && parameters_.contains(definition->getParamDecl(position));
}

bool Doubts::has_result(const clang::FunctionDecl& function) const {
    return tree_.is_linked_later() ? routes_.keeps_result(function)
                                   : has(Target{function.getCanonicalDecl()});
}

std::size_t Doubts::facts() const {
    return values_.size() + targets_.size() + parameters_.size() + marked_.size() +
           (stores_through_pointers_ ? 1 : 0);
}

void Doubts::note_granule(clang::QualType type) {
    granule_ = std::gcd(granule_, rewrite::granule_of(type, tree_.context()));
}

void Doubts::doubt(const clang::Expr& value) {
    if (!values_.insert(&value).second) return;
    if (!value.getType()->isScalarType()) note_granule(value.getType());
    const Route& route = routes_.of(&value);
    if (route.target.node != nullptr && !route.links.empty()) targets_.insert(route.target);
}

void Doubts::doubt(const clang::VarDecl& variable, Bytes& doubtful) {
    const auto [held, is_new] = held_.try_emplace(&variable);
    if (is_new) held->second = bytes_held_by(variable.getType(), tree_).runs();
    for (const Run& run : held->second)
        doubtful.add({variables_.run_of(&variable).offset + run.offset, run.size});
}

void Doubts::mark(const clang::VarDecl& variable) {
    if (!marked_.insert(&variable).second) return;
    // A scalar has marks of its own however small it is, so one bool need not make all others finer.
    if (!variable.getType()->isScalarType()) note_granule(variable.getType());
    has_exposed_marks_ |= variables_.is_exposed(&variable);
}

/// A jump may pass a declaration, so all variables start in doubt.
bool Doubts::at_entry(const clang::FunctionDecl& function, Bytes& doubtful) {
    doubtful.add(variables_.run_of(function));
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        if (!variables_.follows(parameter)) continue;
        doubtful.remove(variables_.run_of(parameter));
        if (has_parameter(function, parameter->getFunctionScopeIndex())) doubt(*parameter, doubtful);
    }
    return false;
}

bool Doubts::at(const clang::Stmt& statement, Bytes& doubtful) {
    const std::size_t before = facts();
    const auto* expression = llvm::dyn_cast<clang::Expr>(&statement);
    if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(group->getSingleDecl());
        if (variables_.follows(variable)) at_declaration(*variable, doubtful);
    } else if (const Place* place = variables_.place_of(statement)) {
        at_access(*expression, *place, doubtful);
    } else if (const clang::VarDecl* exposed = variables_.exposed_by(statement)) {
        if (variables_.follows(exposed) &&
            (stores_through_pointers_ || doubtful.has_any(variables_.run_of(exposed))))
            mark(*exposed);
    } else if (Selection::at(statement, tree_)) {
        if (has({expression, 0}) || has({expression, 1})) doubt(*expression);
    } else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement)) {
        at_call(*call);
    } else if (const auto* loop = llvm::dyn_cast<clang::ForStmt>(&statement)) {
        after_loop(*loop, doubtful);
    }
    return facts() != before;
}

void Doubts::at_declaration(const clang::VarDecl& variable, Bytes& doubtful) {
    doubtful.remove(variables_.run_of(&variable));
    if (!variable.hasInit() || has(Target{&variable})) doubt(variable, doubtful);
}

void Doubts::after_loop(const clang::ForStmt& loop, Bytes& doubtful) const {
    std::set<const clang::VarDecl*> given_doubts;
    rewrite::walk(&loop, [&](const clang::Stmt* part) {
        const Place* place = variables_.place_of(*part);
        if (place != nullptr && has(Target{part})) given_doubts.insert(place->variable);
    });
    for (const Place& place : places_filled_by(loop, variables_, tree_)) {
        if (!given_doubts.contains(place.variable))
            variables_.for_each_run(place, [&](Run run) { doubtful.remove(run); });
    }
}

void Doubts::at_access(const clang::Expr& operation, const Place& place, Bytes& doubtful) {
    const Form form = place.form;
    const Target target{&operation};
    if (form != Form::load && has(target)) doubt(operation);
    if (place.pointer != nullptr) {
        if (may_be_marked(place.space)) note_granule(operation.getType());
        if (form != Form::load && form != Form::store && may_be_marked(place.space)) targets_.insert(target);
        return at_pointer(operation, place.pointer, form != Form::store);
    }
    if (!variables_.follows(place.variable)) return;

    const bool is_exposed = variables_.is_exposed(place.variable);
    if (form != Form::store) {
        bool is_doubtful = is_exposed && stores_through_pointers_;
        variables_.for_each_run(place, [&](Run run) { is_doubtful = is_doubtful || doubtful.has_any(run); });
        if (is_doubtful) {
            mark(*place.variable);
            doubt(operation);
            if (form != Form::load) targets_.insert(target);
        }
    }
    if (form == Form::load) return;
    if (has(target)) {
        variables_.for_each_run(place, [&](Run run) { doubtful.add(run); });
        if (is_exposed) mark(*place.variable);
    } else if (place.is_fixed()) {
        variables_.for_each_run(place, [&](Run run) { doubtful.remove(run); });
    }
}

void Doubts::at_pointer(const clang::Expr& operation, const clang::Expr* pointer, bool reads) {
    if (reads && may_be_marked(space_behind(pointer))) doubt(operation);
    stores_through_pointers_ |= may_be_private(space_behind(pointer)) && has(Target{&operation});
}

void Doubts::at_call(const clang::CallExpr& call) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (!tree_.is_users(callee)) {
        for (const rewrite::BuiltinSpan& span : rewrite::spans_of(call)) {
            const clang::Expr* pointer = call.getArg(span.pointer);
            if (may_be_marked(space_behind(pointer))) note_granule(pointer->getType()->getPointeeType());
            at_pointer(call, pointer, callee->getName().starts_with("vload"));
        }
        return;
    }
    if (has_result(*callee)) doubt(call);
    if (const clang::FunctionDecl* definition = callee->getDefinition()) {
        for (const clang::ParmVarDecl* parameter : definition->parameters()) {
            if (has({&call, parameter->getFunctionScopeIndex()})) parameters_.insert(parameter);
        }
    }
}

}  // namespace clarion::checks::uninit
