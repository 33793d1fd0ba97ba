#pragma once

#include "checks/bounds/proof/prover.hpp"
#include "checks/bounds/proof/state.hpp"

namespace clarion::checks::bounds {

/// The work of prove(): prover.cpp has values, memory and guards, and prover_flow.cpp conditions and loops.
class Interpreter {
public:
    struct GivenUp {};

    Interpreter(const Slice& slice, const Premises& premises, Proof& proof)
        : slice_(slice), premises_(premises), proof_(proof) {}

    /// Throws GivenUp.
    void run_launch(const Node& function);

private:
    Value run(const Node& node);
    Value evaluate(const Node& node);
    Value run_all(const Node& node);
    [[nodiscard]] Value argument(const Node& node) const;
    [[nodiscard]] Interval position(Position kind, std::size_t dimension) const;
    Value binary(const Node& node);
    Value read(const Node& node);
    Value write(const Node& node);
    [[nodiscard]] bool is_private(const Value& pointer) const;
    Value guard(const Node& node);
    [[nodiscard]] bool passes(const Node& node, const Value& value) const;

    /// Leaves the work-items for which the condition holds in `state_`, and gives the others.
    State split(const Node& condition);
    State split_choice(const Node& choice);
    State split_comparison(const Node& comparison);
    /// Keeps the work-items for which an expression without side effects lies in that range.
    void assume(const Node& node, Wide least, Wide most);
    void assume_unequal(const Node& node, const Interval& own, const Interval& other);
    Value truth_of(const Node& condition);
    Value choose(const Node& node);
    void call(const Node& function);
    void enter_cases(const Node& node);
    void repeat(const Node& loop);
    State take_turn(const Node& loop, State& ended);
    /// A copy of `state_`, whose time is counted.
    State snapshot();

    /// For the estimates: a guard that a work-item comes to, and how often.
    struct Visit {
        std::int64_t guard = 0;
        double runs = 1;
        double copies = 1;
    };

    const Slice& slice_;
    const Premises& premises_;
    Proof& proof_;
    State state_ = State::at_start();
    State broken_;  ///< Those that have left the innermost loop or switch; and so on.
    State continued_;
    State returned_;
    std::vector<Visit> visits_;
    std::size_t doubts_ = 0;  ///< How often a guard might have failed.
    std::size_t stores_ = 0;
};

}  // namespace clarion::checks::bounds
