#include "checks/bounds/proof/prover.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "checks/bounds/proof/interpreter.hpp"

namespace clarion::checks::bounds {

namespace {

/// About a tenth of a second.
constexpr std::size_t most_steps = 1U << 22U;

}  // namespace

void Interpreter::run_launch(const Node& function) {
    run(function);
    for (const auto& [guard, runs, copies] : visits_) {
        proof_.guards[guard].runs += runs * premises_.items();
        proof_.guards[guard].copies += copies;
    }
}

Value Interpreter::run(const Node& node) {
    if (++proof_.steps > most_steps) throw GivenUp{};
    return state_.is_reached() ? evaluate(node) : Value::unknown();
}

Value Interpreter::evaluate(const Node& node) {
    switch (node.op) {
        case Op::constant: return {convert(Interval::of(node.a), node.type)};
        case Op::any: run_all(node); return {Interval::all_of(node.type)};
        case Op::poison:
        case Op::label: run_all(node); break;
        case Op::last: return run_all(node);
        case Op::argument: return argument(node);
        case Op::position: return {convert(position(static_cast<Position>(node.a), node.b), node.type)};
        case Op::variable: return {Interval::of(0), node.a};
        case Op::convert: return {convert(run(node.operands[0]).range, node.type)};
        case Op::less:
        case Op::equal:
        case Op::agreed:
        case Op::negation: return truth_of(node);
        case Op::choose: return choose(node);
        case Op::load: return read(node);
        case Op::store:
        case Op::copy:
        case Op::clobber: return write(node);
        case Op::forget:
            state_.forget_variables([&](std::int64_t number) { return number >= node.a && number < node.b; });
            break;
        case Op::readable:
        case Op::writable:
        case Op::aligned:
        case Op::below: return guard(node);
        case Op::call: call(slice_.functions[node.a]); break;
        case Op::loop: repeat(node); break;
        case Op::cases: enter_cases(node); break;
        case Op::leave_loop: broken_.join(std::exchange(state_, {})); break;
        case Op::next_turn: continued_.join(std::exchange(state_, {})); break;
        case Op::leave_function: returned_.join(std::exchange(state_, {})); break;
        default: return binary(node);
    }
    return Value::unknown();
}

Value Interpreter::run_all(const Node& node) {
    Value value;
    for (const Node& operand : node.operands) value = run(operand);
    return value;
}

Value Interpreter::argument(const Node& node) const {
    const Premises::Argument& given = premises_.arguments[node.a];
    if (node.type.is_pointer) return {Interval::of(given.offset), std::ssize(slice_.variables) + node.a};
    const std::size_t size = node.type.bits / 8U;
    if (node.b + size > given.bytes.size()) return Value::unknown();
    std::uint64_t bits = 0;
    std::memcpy(&bits, given.bytes.data() + node.b, size);
    return {convert(Interval::of(bits), node.type)};
}

/// The last group may be smaller than the others.
Interval Interpreter::position(Position kind, std::size_t dimension) const {
    const Wide items = premises_.global[dimension];
    const Wide first = premises_.offset[dimension];
    const Wide given = premises_.local[dimension];
    const Wide largest = given != 0 ? given : items;
    const Wide groups = given != 0 ? (items + given - 1) / given : items;
    switch (kind) {
        case Position::global_id: return Interval::between(first, first + items - 1);
        case Position::local_id: return Interval::between(0, largest - 1);
        case Position::group_id: return Interval::between(0, groups - 1);
        case Position::global_size: return Interval::of(items);
        case Position::local_size:
            return Interval::between(given != 0 ? (items - 1) % given + 1 : 1, largest);
        case Position::num_groups: return Interval::between(given != 0 ? groups : 1, groups);
        default: return Interval::of(first);
    }
}

Value Interpreter::binary(const Node& node) {
    const Value left = run(node.operands[0]);
    const Interval right = run(node.operands[1]).range;
    if (node.op != Op::offset) return {compute(node.op, left.range, right, node.type)};
    return {exact_sum(left.range, exact_product(right, Interval::of(node.a))), left.object};
}

bool Interpreter::is_private(const Value& pointer) const {
    return pointer.object != Value::no_object && pointer.object < std::ssize(slice_.variables) &&
           slice_.variables[pointer.object].is_private;
}

/// Even a value in a buffer may be poison, since compilers forward a store to the load that follows it.
Value Interpreter::read(const Node& node) {
    const Value pointer = run(node.operands[0]);
    const Value value = is_private(pointer) ? state_.load(pointer, node.type) : Value::unknown();
    // Compilers take any byte for a bool's 0 or 1, and compute with it.
    if (node.a != 0 && state_.is_reached() && !value.range.lies_in(0, 1)) throw GivenUp{};
    return value;
}

/// The value comes before the pointer, as in the instrumented kernel.
Value Interpreter::write(const Node& node) {
    const Value value = node.op != Op::clobber ? run(node.operands[1]) : Value{};
    const Value pointer = run(node.operands[0]);
    ++stores_;
    if (pointer.object == Value::no_object && node.b != 0)
        state_.forget_variables([&](std::int64_t number) { return slice_.variables[number].is_exposed; });
    if (is_private(pointer)) {
        if (node.op == Op::copy) state_.copy(pointer, value, node.a);
        if (node.op == Op::store) state_.store(pointer, node.a, node.type, value);
        if (node.op == Op::clobber)
            state_.forget_variables([&](std::int64_t number) { return number == pointer.object; });
    }
    return node.op == Op::copy ? pointer : value;
}

bool Interpreter::passes(const Node& node, const Value& value) const {
    if (node.op == Op::below) return value.range.lies_in(0, node.b - 1);
    if (value.object == Value::no_object) return false;
    const std::int64_t position = value.object - std::ssize(slice_.variables);
    const Variable* variable = position < 0 ? &slice_.variables[value.object] : nullptr;
    const Premises::Argument* given = position < 0 ? nullptr : &premises_.arguments[position];
    if (node.op == Op::aligned) {
        const Wide promised = variable != nullptr ? Wide{variable->alignment} : Wide{given->alignment};
        return promised >= node.b && value.range.is_multiple_of(node.b);
    }
    const Wide size = variable != nullptr       ? Wide{variable->size}
                      : node.op == Op::readable ? Wide{given->readable}
                                                : Wide{given->writable};
    return value.range.lies_in(0, size - node.b);
}

/// An access that may be left out gives any value, and a write changes anything or nothing in its object.
Value Interpreter::guard(const Node& node) {
    const Value value = run(node.operands[0]);
    if (!state_.is_reached()) return value;
    if (node.op != Op::aligned) visits_.push_back({node.a});
    if (passes(node, value)) return value;
    proof_.guards[node.a].may_fail = true;
    ++doubts_;
    return {Interval::poison(), value.object};
}

Proof prove(const Slice& slice, std::int64_t function, const Premises& premises) {
    Proof proof{std::vector<Verdict>(slice.guards)};
    try {
        Interpreter(slice, premises, proof).run_launch(slice.functions[function]);
    } catch (const Interpreter::GivenUp&) {
        std::ranges::fill(proof.guards, Verdict{.may_fail = true, .runs = 1, .copies = 1});
    }
    return proof;
}

}  // namespace clarion::checks::bounds
