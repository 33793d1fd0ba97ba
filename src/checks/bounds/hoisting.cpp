#include "checks/bounds/hoisting.hpp"

namespace clarion::checks::bounds {

using namespace rewrite;

namespace {

/// Just past the first semicolon.
std::size_t end_of_empty_init(const clang::ForStmt& loop, const Tree& tree) {
    const std::size_t open = tree.extent_of(loop.getLParenLoc()).begin;
    return open + tree.text_of({open, tree.extent_of(loop.getRParenLoc()).begin}).find(';') + 1;
}

}  // namespace

std::string Hoister::text_of(const clang::Expr* expression) const {
    return expression == nullptr ? "1"
                                 : "(" + tree_.text_of(tree_.extent_of(expression->getSourceRange())) + ")";
}

/// The program's own arithmetic, with another variable of the same name.
std::string Hoister::address_at(const Sweep& sweep, const char* turn) const {
    std::string pointer = text_of(sweep.path.pointer);
    if (sweep.path.pointer_index != nullptr) pointer += " + " + text_of(sweep.path.pointer_index);
    std::string address =
        tree_.address_of(pointer, sweep.path.pointer->getType()->getPointeeType().getAddressSpace());
    if (!sweep.induction) return address;
    return fmt::format("__CLARION_AT_TURN({0}, {0} {1} (long){2} * {3}, {4})",
                       sweep.induction->variable->getNameAsString(), sweep.induction->sign, turn,
                       text_of(sweep.induction->amount), address);
}

std::string Hoister::last_turn_of(const SweepingLoop& loop) const {
    return fmt::format("__clarion_last_turn({}, {}, {}, {:d}, {:d})",
                       loop.counter.variable->getNameAsString(), text_of(loop.test->getRHS()),
                       text_of(loop.counter.amount), loop.test->getOpcode() == clang::BO_LT,
                       loop.test->getLHS()->getType()->isSignedIntegerType());
}

std::optional<Wrapping> Hoister::hoist_from(const clang::ForStmt& loop) {
    const std::optional<SweepingLoop> found = finder_ ? finder_->find_in(loop) : std::nullopt;
    if (!found) return std::nullopt;
    const auto is_proved = [&](const clang::Expr* pointer) {
        return " && " + slicer_.unless_proved(pointer, "0");
    };
    std::string are_inside;
    std::string sweeps_are_proved;
    std::string others_are_proved;
    for (const clang::Expr* pointer : found->other_pointers) others_are_proved += is_proved(pointer);
    for (const Sweep& sweep : found->sweeps) {
        const clang::Expr* pointer = sweep.path.pointer;
        const clang::QualType pointee = pointer->getType()->getPointeeType();
        if (rewriting_.survey.may_be_misaligned(pointee.getAddressSpace(), tree_.alignment_of(pointee))) {
            others_are_proved += is_proved(pointer);
            continue;
        }
        const std::string test = fmt::format(
            "__CLARION_SWEEPS_INSIDE({}, {}, {}, {}, {}, {})", rewriting_.provenances.of(pointer).text,
            sweep.writes ? "writable_size" : "size", tree_.size_of(pointee), address_at(sweep, "0"),
            address_at(sweep, "1"), address_at(sweep, "__clarion_final_turn"));
        are_inside += " & " + slicer_.unless_proved(pointer, test);
        sweeps_are_proved += is_proved(pointer);
        hoisted_.insert(pointer);
    }
    if (are_inside.empty()) return std::nullopt;

    // A loop that keeps a guard gains nothing, and on PoCL's CPU a short one loses.
    const std::string if_hoisted =
        fmt::format("\n#if !(1{}){} && !__CLARION_HAS_WRITE_ONLY && !__CLARION_POCL_CPU\n", sweeps_are_proved,
                    others_are_proved);
    const std::size_t after_init =
        loop.getInit() != nullptr ? tree_.extent_of(*loop.getInit()).end : end_of_empty_init(loop, tree_);
    Wrapping copies =
        wrap({after_init, tree_.extent_of(loop).end},
             fmt::format("{};) {{ const int __clarion_final_turn = "
                         "{};\n__CLARION_FOR_BOTH_COPIES((__clarion_final_turn >= 0){}) for (;\n#endif\n",
                         if_hoisted, last_turn_of(*found), are_inside),
             if_hoisted + "break; }\n#endif\n");
    copies.is_innermost = true;
    return copies;
}

}  // namespace clarion::checks::bounds
