#pragma once

// A litmus test: a kernel without loops, as plain data. A few work-items access some cells, with barriers,
// fences and atomics between. Each cell gets a verdict of its own, so one kernel holds many cases.

#include <map>
#include <random>
#include <string>
#include <vector>

namespace clarion::test::litmus {

constexpr int group_size = 16;
constexpr int groups = 3;
constexpr int data_cells = 10;  ///< Of 8 bytes. The cells after them are counters and flags.

enum Space : unsigned { in_local = 1, in_global = 2, in_both = 3 };
enum class Scope { sub_group, work_group, device };
enum class Order { relaxed, acquire, release, acq_rel, seq_cst };

enum class Action { read, write, init, load, store, increment, fence, barrier, sub_group_barrier };

struct Statement {
    Action action = Action::read;
    std::vector<int> items;    ///< The global ids that run it. A barrier has the whole cast.
    Space spaces = in_global;  ///< Of its cell, or its fence's flags.
    Order order = Order::relaxed;
    Scope scope = Scope::device;

    int cell = -1;
    int offset = 0;  ///< In bytes, as is the next.
    int size = 4;
    int value = 0;  ///< Of each byte that a plain write stores.

    int condition = -1;  ///< It runs only if the statement with this index gave more than 0.

    [[nodiscard]] bool is_barrier() const { return action >= Action::barrier; }
    [[nodiscard]] bool is_access() const { return action < Action::fence; }
    [[nodiscard]] bool is_atomic() const { return is_access() && action >= Action::load; }
    [[nodiscard]] bool writes() const {
        return is_access() && action != Action::read && action != Action::load;
    }
    [[nodiscard]] bool reads_atomically() const {
        return action == Action::load || action == Action::increment;
    }

    /// A counter is only incremented and a flag stored once, so a value tells which writes came before.
    [[nodiscard]] bool is_logged() const { return cell >= data_cells && reads_atomically(); }
};

struct Kernel {
    std::vector<int> cast;  ///< The global ids that do more than pass barriers.
    std::vector<Statement> statements;
};

/// What a program may use.
struct Dialect {
    bool has_atomics = false;
    bool has_c11 = false;  ///< Orders and scopes, in place of OpenCL C 1.2's atomics and fences.
    bool has_sub_groups = false;
    bool has_bytes = false;
};

Kernel random_kernel(std::mt19937& random, const Dialect& dialect);

/// For check_kernel_runner. Statement `i` stands `first_line + i` lines into it.
std::string source_of(const Kernel& kernel, const std::string& name, const Dialect& dialect);
constexpr int first_line = 7;

/// What the kernel leaves in `out`: each logged statement's value, by its index, and then two numbers for
/// each of the cast.
using Log = std::vector<int>;
constexpr int sub_groups_in_log = 56;
constexpr int sums_in_log = 60;

/// Where the specification leaves doubt, or the log does, `strict` sees no order and `lenient` sees one.
enum class Reading { strict, lenient };

enum class Verdict { silent, same_value, race };

/// Every pair of statements that raced in the logged execution, the earlier one first.
std::map<std::pair<int, int>, Verdict> races_in(const Kernel& kernel, const Log& log, Reading reading);

}  // namespace clarion::test::litmus
