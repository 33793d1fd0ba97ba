// A kernel passes a baton along its cast, by barriers or atomics that are right more often than not. Most
// accesses are by whoever holds it, so their verdicts hang on those links.

#include <algorithm>

#include "check/memory_model/litmus.hpp"

namespace clarion::test::litmus {

namespace {

class Generator {
public:
    Generator(std::mt19937& random, const Dialect& dialect) : random_(random), dialect_(dialect) {}

    Kernel generate() {
        choose_cast();
        std::vector<std::vector<Statement>> phases(kernel_.cast.size());
        for (int cell = 0; cell < data_cells; ++cell) add_accesses(cell, phases);
        int latest_read = -1;
        for (std::size_t phase = 0; phase < phases.size(); ++phase) {
            const int holder = kernel_.cast[phase];
            if (phase != 0) latest_read = link(kernel_.cast[phase - 1], holder);
            for (Statement& access : phases[phase]) {
                if (access.items == std::vector{holder} && one_in(2)) access.condition = latest_read;
                add(access);
            }
        }
        return kernel_;
    }

private:
    // The standard's distributions differ from library to library.
    int pick(std::size_t choices) { return static_cast<int>(random_() % choices); }
    bool one_in(int times) { return pick(times) == 0; }

    template <class Value>
    Value any_of(std::initializer_list<Value> values) {
        return values.begin()[pick(values.size())];
    }

    int add(const Statement& statement) {
        kernel_.statements.push_back(statement);
        return static_cast<int>(kernel_.statements.size()) - 1;
    }

    /// In rising order, which is the one that lets a CPU's later work-items see the earlier ones' atomics.
    void choose_cast() {
        const bool is_spread = one_in(2);
        while (kernel_.cast.size() < 4) {
            const int group = is_spread ? pick(groups) : 1;
            const int item = group * group_size + any_of({0, 1, 2, 9, 15});
            if (std::ranges::count(kernel_.cast, item) == 0) kernel_.cast.push_back(item);
        }
        if (dialect_.has_atomics) std::ranges::sort(kernel_.cast);
    }

    Scope any_scope(Scope likely) {
        if (!dialect_.has_c11 || !one_in(5)) return likely;
        const Scope scope = any_of({Scope::sub_group, Scope::work_group, Scope::device});
        return scope == Scope::sub_group && !dialect_.has_sub_groups ? Scope::work_group : scope;
    }

    Space any_flags() { return any_of({in_local, in_global, in_both, in_both}); }

    void add_accesses(int cell, std::vector<std::vector<Statement>>& phases) {
        const Space space = any_of({in_local, in_global});
        int phase = pick(phases.size() - 1);
        for (int left = one_in(4) ? 3 : 2; left > 0; --left) {
            Statement access = any_access();
            access.cell = cell;
            access.spaces = space;
            access.items = {kernel_.cast[one_in(8) ? pick(phases.size()) : phase]};
            const int second = kernel_.cast[pick(phases.size())];
            if (one_in(12) && second != access.items[0] && access.action != Action::init)
                access.items.push_back(second);
            phases[phase].push_back(access);
            phase = (phase + any_of({1, 1, 1, 2})) % static_cast<int>(phases.size());
        }
    }

    Statement any_access() {
        if (dialect_.has_atomics && one_in(7)) {
            Action action = any_of({Action::load, Action::store, Action::increment});
            if (dialect_.has_c11 && one_in(4)) action = Action::init;
            return {.action = action, .scope = any_scope(Scope::device), .value = 3 + inits_++};
        }
        Statement access{.action = one_in(3) ? Action::read : Action::write, .value = any_of({0x11, 0x5a})};
        if (one_in(4)) {
            access.size = dialect_.has_bytes ? any_of({1, 1, 8}) : any_of({4, 8});
            access.offset = pick(8 / access.size) * access.size;
        }
        return access;
    }

    /// Gives the index of the atomic read by which `to` takes over, or -1.
    int link(int from, int to) {
        const bool is_within_group = from / group_size == to / group_size;
        if (!dialect_.has_atomics || (is_within_group && one_in(3))) {
            add_barrier();
            return -1;
        }
        const Space space = is_within_group && one_in(2) ? in_local : in_global;
        const Scope scope =
            dialect_.has_c11 && is_within_group && one_in(2) ? Scope::work_group : Scope::device;
        const bool is_flag = one_in(3);
        const int cell = data_cells + (is_flag ? flags_++ + 2 : space == in_local ? 0 : 1);
        const auto atomic = [&](Action action, int item) {
            return Statement{
                .action = action, .items = {item}, .spaces = space, .scope = any_scope(scope), .cell = cell};
        };
        Statement write = atomic(is_flag ? Action::store : Action::increment, from);
        Statement read = atomic(is_flag || one_in(3) ? Action::load : Action::increment, to);

        const bool is_sequential = dialect_.has_c11 && one_in(4);
        const bool write_has_order = give_order(write, Order::release, is_sequential);
        const bool read_has_order = give_order(read, Order::acquire, is_sequential);
        if (one_in(6)) add_barrier();
        if (!write_has_order) add_fence(from, Order::release, scope);
        add(write);
        const int index = add(read);
        if (!read_has_order) add_fence(to, Order::acquire, scope);
        if (one_in(6)) add_barrier();
        return index;
    }

    bool give_order(Statement& atomic, Order needed, bool is_sequential) {
        if (!is_sequential && (!dialect_.has_c11 || one_in(2))) return false;
        atomic.order = is_sequential ? Order::seq_cst : needed;
        if (!is_sequential && atomic.action == Action::increment)
            atomic.order =
                any_of({needed, needed, Order::acq_rel, Order::acq_rel, Order::acquire, Order::release});
        return true;
    }

    void add_fence(int item, Order needed, Scope scope) {
        if (one_in(8)) return;
        const Order order =
            one_in(8) ? any_of({Order::acquire, Order::release}) : any_of({needed, Order::acq_rel});
        add({.action = Action::fence,
             .items = {item},
             .spaces = any_flags(),
             .order = order,
             .scope = any_scope(scope)});
    }

    void add_barrier() {
        const bool is_narrow = dialect_.has_sub_groups && one_in(2);
        add({.action = is_narrow ? Action::sub_group_barrier : Action::barrier,
             .items = kernel_.cast,
             .spaces = any_flags(),
             .order = Order::acq_rel,
             .scope = is_narrow ? Scope::sub_group : any_scope(Scope::work_group)});
    }

    std::mt19937& random_;
    Dialect dialect_;
    Kernel kernel_;
    int flags_ = 0;
    int inits_ = 0;
};

}  // namespace

Kernel random_kernel(std::mt19937& random, const Dialect& dialect) {
    return Generator(random, dialect).generate();
}

}  // namespace clarion::test::litmus
