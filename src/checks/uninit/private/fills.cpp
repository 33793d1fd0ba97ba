#include "checks/uninit/private/fills.hpp"

namespace clarion::checks::uninit {

namespace {

/// The values that each loop's counter takes.
using Counters = std::map<const clang::Decl*, Run>;

const clang::Decl* counter_named_by(const clang::Expr* expression) {
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenImpCasts());
    return name != nullptr ? name->getDecl() : nullptr;
}

const clang::Expr* first_value_of(const clang::VarDecl& counter, const clang::Stmt* start) {
    if (const auto* group = llvm::dyn_cast_or_null<clang::DeclStmt>(start))
        return group->isSingleDecl() && group->getSingleDecl() == &counter ? counter.getInit() : nullptr;
    const auto* store = llvm::dyn_cast_or_null<clang::BinaryOperator>(start);
    return store != nullptr && store->getOpcode() == clang::BO_Assign &&
                   counter_named_by(store->getLHS()) == &counter
               ? store->getRHS()
               : nullptr;
}

/// Whether each turn runs the body from its start to its end, and leaves the counter alone.
bool is_straight(const clang::Stmt* body, const clang::VarDecl& counter, const Variables& variables) {
    bool is_so = true;
    rewrite::walk(body, [&](const clang::Stmt* part) {
        const Place* place = variables.place_of(*part);
        is_so &= !llvm::isa<clang::BreakStmt, clang::ContinueStmt, clang::GotoStmt, clang::LabelStmt,
                            clang::SwitchCase>(part) &&
                 (place == nullptr || place->variable != &counter || place->form == Form::load);
    });
    return is_so;
}

/// False unless it is `for (k = FIRST; k < END; ++k)`, with at least one turn.
bool add_counter(const clang::ForStmt& loop, Counters& counters, const Variables& variables,
                 const Tree& tree) {
    const auto* step = llvm::dyn_cast_or_null<clang::UnaryOperator>(loop.getInc());
    const auto* test = llvm::dyn_cast_or_null<clang::BinaryOperator>(loop.getCond());
    if (step == nullptr || !step->isIncrementOp() || test == nullptr || test->getOpcode() != clang::BO_LT)
        return false;
    const auto* counter = llvm::dyn_cast_or_null<clang::VarDecl>(counter_named_by(step->getSubExpr()));
    if (!variables.follows(counter) || variables.is_exposed(counter) ||
        counter_named_by(test->getLHS()) != counter)
        return false;
    const clang::Expr* start = first_value_of(*counter, loop.getInit());
    const std::int64_t first = start != nullptr ? tree.constant_value(start).value_or(-1) : -1;
    const std::int64_t end = tree.constant_value(test->getRHS()).value_or(-1);
    if (first < 0 || end <= first || !is_straight(loop.getBody(), *counter, variables)) return false;
    counters[counter] = {static_cast<std::uint64_t>(first), static_cast<std::uint64_t>(end - first)};
    return true;
}

/// Each index has to be a counter of its own.
std::optional<Place> swept(Place place, Counters counters) {
    for (Place::Index& index : place.indices) {
        const auto counter = counters.extract(counter_named_by(index.value));
        if (!counter || counter.mapped().offset + counter.mapped().size > index.length) return std::nullopt;
        place.offset += counter.mapped().offset * index.step;
        index.length = counter.mapped().size;
    }
    return place;
}

void add_fills(const clang::Stmt* statement, Counters counters, std::vector<Place>& filled,
               const Variables& variables, const Tree& tree) {
    if (const auto* loop = llvm::dyn_cast<clang::ForStmt>(statement)) {
        if (add_counter(*loop, counters, variables, tree))
            add_fills(loop->getBody(), counters, filled, variables, tree);
    } else if (llvm::isa<clang::CompoundStmt, clang::AttributedStmt>(statement)) {
        for (const clang::Stmt* part : statement->children())
            add_fills(part, counters, filled, variables, tree);
    } else if (const Place* place = variables.place_of(*statement)) {
        if (place->form != Form::store || !variables.follows(place->variable)) return;
        if (std::optional<Place> whole = swept(*place, counters)) filled.push_back(std::move(*whole));
    }
}

}  // namespace

std::vector<Place> places_filled_by(const clang::ForStmt& loop, const Variables& variables,
                                    const Tree& tree) {
    std::vector<Place> filled;
    add_fills(&loop, {}, filled, variables, tree);
    return filled;
}

}  // namespace clarion::checks::uninit
