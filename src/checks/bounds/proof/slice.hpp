#pragma once

// A unit's *slice* is all of it that bears on addresses: integers, pointers and the flow of control. The
// rewriter makes it, and the host runs it on intervals to learn which guards cannot fail in a launch.
//
//     if (i < n) out[i] = 0.5f;
//
// becomes, with `load(variable i)` shortened to `i`,
//
//     choose(less(i, n), store(writable(offset(out, i)), poison), poison)

#include <cstdint>
#include <span>
#include <vector>

namespace clarion::checks::bounds {

/// All that is neither an integer nor a pointer has no bits, and is not followed. A struct's value is a
/// pointer to a variable that holds it.
struct Type {
    std::uint8_t bits = 0;
    bool is_signed = false;
    bool is_pointer = false;

    bool operator==(const Type&) const = default;
};

/// Operands are evaluated in order. `a` and `b` are a node's numbers. Up to `negation`, a node only gives a
/// value.
enum class Op : std::uint8_t {
    constant,  ///< a
    any,       ///< Some value of its type, after its operands.
    poison,    ///< The same, but maybe undefined: a compiler need not keep the tests and masks that follow.
    last,      ///< The value of its last operand.
    argument,  ///< The integer at byte b of the kernel's argument a, or that pointer.
    position,  ///< The work-item function Position{a}, for dimension b.
    variable,  ///< A pointer to variable a.

    convert,
    add,
    subtract,
    multiply,
    divide,
    remainder,
    shift_left,
    shift_right,
    bit_and,
    bit_or,
    bit_xor,
    min,
    max,
    offset,  ///< (pointer, index): a bytes a step.

    less,
    equal,
    negation,
    choose,  ///< (condition, then, otherwise)
    agreed,  ///< (condition): nothing is proved of a launch in which it may both hold and not.

    load,     ///< (pointer). If a, it is of a bool.
    store,    ///< (pointer, value): a bytes. If b, a pointer into an unknown object may be to a private one.
    copy,     ///< (to, from): likewise. It gives `to`.
    clobber,  ///< (pointer): anything in its object may change.
    forget,   ///< The variables from a up to b.

    // Guard a. Each gives its operand, or where it may fail one that could be anywhere in the same object.
    readable,  ///< (pointer): b bytes.
    writable,
    aligned,  ///< (pointer): to b bytes.
    below,    ///< (index): from 0 up to b.

    call,   ///< Function a, whose nodes are b deep.
    loop,   ///< (condition, body, step). If a, it is marked to be unrolled.
    cases,  ///< The body of a switch, which is entered at any `label` among its operands.
    label,
    leave_loop,  ///< Or the switch.
    next_turn,
    leave_function,
};

enum class Position : std::uint8_t {
    global_id,
    local_id,
    group_id,
    global_size,
    local_size,
    num_groups,
    global_offset
};

struct Node {
    Op op = Op::poison;
    Type type;
    std::vector<Node> operands;
    std::int64_t a = 0;
    std::int64_t b = 0;
};

struct Variable {
    std::int64_t size = 0;
    std::int64_t alignment = 1;
    bool is_private = true;   ///< Only those have their contents followed.
    bool is_exposed = false;  ///< Its address is taken.
};

struct Slice {
    std::vector<Variable> variables;
    std::vector<Node> functions;  ///< A kernel has a second one, which binds its arguments and calls it.
    std::int64_t guards = 0;
};

/// Under this name a unit notes its slice, and a kernel the function that a launch starts with.
constexpr const char* noted_slice = "slice";
/// A unit has this note if a variant can give its loops their pragmas back.
constexpr const char* noted_unrolling = "unrolling";

std::vector<std::int64_t> encode(const Slice& slice);
Slice decode(std::span<const std::int64_t> words);

}  // namespace clarion::checks::bounds
