#include "checks/uninit/values/liveness.hpp"

#include "rewrite/analysis/builtins.hpp"

namespace clarion::checks::uninit {

Liveness::Liveness(const Tree& tree) : tree_(tree) {
    variables_.solve(*this, Variables::Direction::backward);
}

std::vector<Run> Liveness::used_of(const clang::Expr& origin, Run run) {
    Bytes used;
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&origin);
    if (const auto load = loads_.find(&origin); load != loads_.end()) {
        const Place& place = *variables_.place_of(*load->second);
        used = sources_of(used_of(load->second), place.links);
    } else if (call != nullptr && call->getDirectCallee()->getName().starts_with("vload")) {
        const Lanes loaded(call->getType(), tree_);
        Lanes stored = loaded;
        stored.size = tree_.size_of(call->getArg(1)->getType()->getPointeeType());
        used = sources_of(used_of(call), lane_by_lane(stored, loaded));
    } else {
        return {run};
    }
    return used.runs(run);
}

Bytes Liveness::used_of(const clang::Expr* value) {
    const Route& route = routes_.of(value);
    return sources_of(route.end == Route::End::kept ? needed_[route.target] : Bytes({0, route.size}),
                      route.links);
}

bool Liveness::is_always_live(const clang::VarDecl* variable) const {
    return !variables_.follows(variable) || variables_.is_exposed(variable) ||
           variable->getType().isVolatileQualified();
}

Bytes Liveness::take(const clang::VarDecl* variable, Bytes& live) const {
    if (is_always_live(variable)) return all_of(variable->getType());
    const Run run = variables_.run_of(variable);
    Bytes bytes = sources_of(live, {copy_of(run.size, 0, run.offset)});
    live.remove(run);
    return bytes;
}

bool Liveness::at_entry(const clang::FunctionDecl& function, Bytes& live) {
    bool is_news =
        tree_.is_linked_later() && need({function.getCanonicalDecl()}, all_of(function.getReturnType()));
    for (const clang::ParmVarDecl* parameter : function.parameters())
        is_news |= need({parameter}, parameter->getName().empty() ? Bytes() : take(parameter, live));
    return is_news;
}

bool Liveness::at(const clang::Stmt& statement, Bytes& live) {
    if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(&statement)) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(group->getSingleDecl());
        return variables_.follows(variable) && need({variable}, take(variable, live));
    }
    const auto* expression = llvm::dyn_cast<clang::Expr>(&statement);
    if (const Place* place = variables_.place_of(statement)) return at_access(*expression, *place, live);
    if (Selection::at(statement, tree_)) {
        const Bytes used = used_of(expression);
        need({expression, 0}, used);
        return need({expression, 1}, used);
    }
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement);
    return call != nullptr && at_call(*call);
}

bool Liveness::at_access(const clang::Expr& operation, const Place& place, Bytes& live) {
    const Form form = place.form;
    if (form == Form::load) loads_[place.lvalue] = &operation;
    if (is_always_live(place.variable))
        return form != Form::load && need({&operation}, all_of(operation.getType()));

    const std::uint64_t start = variables_.run_of(place.variable).offset;
    Bytes used = used_of(&operation);
    if (form != Form::load) {
        place.for_each_offset([&](std::uint64_t offset) {
            used.add(
                sources_of(live, chain(reversed(place.links), {copy_of(place.size, 0, start + offset)})));
        });
    }
    if (form != Form::store) {
        const std::vector<Run> runs = sources_of(used, place.links).runs();
        place.for_each_offset([&](std::uint64_t offset) {
            for (const Run& run : runs) live.add({start + offset + run.offset, run.size});
        });
    } else if (place.is_fixed()) {
        variables_.for_each_run(place, [&](Run run) { live.remove(run); });
    }
    return form != Form::load && need({&operation}, used);
}

bool Liveness::at_call(const clang::CallExpr& call) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (!tree_.is_users(callee))
        return !rewrite::spans_of(call).empty() && need({&call}, all_of(call.getArg(0)->getType()));
    bool is_news = need({callee->getCanonicalDecl()}, used_of(&call));
    const clang::FunctionDecl* definition = callee->getDefinition();
    for (unsigned position = 0; position < std::min(call.getNumArgs(), callee->getNumParams()); ++position) {
        is_news |=
            need({&call, position}, definition != nullptr ? needed_[{definition->getParamDecl(position)}]
                                                          : all_of(call.getArg(position)->getType()));
    }
    return is_news;
}

}  // namespace clarion::checks::uninit
