// Random functions move values among private variables, and a plain interpreter says which uses meet
// unwritten ones.

#include <fmt/format.h>

#include <random>
#include <set>

#include "check/kernel/marked_run.hpp"

namespace clarion::test {
namespace {

constexpr int items = 16;

constexpr const char* helpers = R"(typedef struct { short tag; int count; int2 pair; } Record;
int pick(int is_first, int2 first, int2 second) { return is_first ? first.x : second.x; }
void put(int* to, int2 value) { *to = value.y; }
Record same(Record record) { return record; }
)";

/// What an integer is made from.
struct Value {
    bool is_unwritten = true;
    std::set<int> loads;  ///< The lines of those from `fresh`, a buffer that nothing wrote.

    Value operator+(Value other) const {
        other.is_unwritten |= is_unwritten;
        other.loads.insert(loads.begin(), loads.end());
        return other;
    }
};

/// One work-item in one function.
struct Machine {
    int item = 0;
    int turn = 0;
    std::map<std::string, Value> cells;
    std::uint64_t bad_uses = 0;
    std::set<int> used_loads;
};

template <class Result>
struct Code {
    std::string text;
    std::function<Result(Machine&)> run;
};

class Generator {
public:
    explicit Generator(unsigned seed) : random_(seed) {}

    std::string source = helpers;
    std::set<int> loads;

    [[nodiscard]] int next_line() const { return static_cast<int>(std::ranges::count(source, '\n')) + 1; }

    /// A fault is counted at the first read, so each has a reading helper of its own.
    std::function<void(Machine&)> function(const std::string& name) {
        getter_ = "get_" + name;
        source += fmt::format("int {}(const int* from) {{ return *from; }}\n", getter_);
        source += fmt::format(
            "void {}(global int* out, global int* fresh, int i) {{\n"
            "int turn = 0, a, b = 0, c, row[3]; int2 u, v = 0; Record r, s = {{0, 0, (int2)(0)}};\n",
            name);
        const auto body = block(14, true);
        source += "}\n";
        return [body](Machine& machine) {
            for (const char* cell : {"b", "v.x", "v.y", "s.count", "s.pair.x", "s.pair.y"})
                machine.cells[cell] = {false};
            body(machine);
        };
    }

private:
    using Action = std::function<void(Machine&)>;

    int pick(int choices) { return static_cast<int>(random_() % choices); }
    std::string one_of(const Words& words) { return words[random_() % words.size()]; }

    Code<bool> condition() {
        const int bit = pick(4);
        return {fmt::format("((i + turn) >> {} & 1)", bit),
                [=](Machine& at) { return ((at.item + at.turn) >> bit & 1) != 0; }};
    }

    /// It runs to the name of its cell. Only what is not a lane has an address.
    Code<std::string> lvalue(bool needs_address = false) {
        if (pick(4) == 0) {
            const int shift = pick(3);
            return {fmt::format("row[(i + turn + {}) % 3]", shift),
                    [=](Machine& at) { return fmt::format("row[{}]", (at.item + at.turn + shift) % 3); }};
        }
        const std::string name = needs_address
                                     ? one_of({"a", "row[1]", "r.count"})
                                     : one_of({"a", "b", "c", "c", "row[0]", "u.x", "u.y", "v.x", "v.y",
                                               "r.count", "r.pair.y", "s.count", "s.pair.x", "s.pair.y"});
        return {name, [=](Machine& /*at*/) { return std::string(name); }};
    }

    Code<Value> read(bool by_pointer = false) {
        const Code<std::string> from = lvalue(by_pointer);
        return {by_pointer ? getter_ + "(&" + from.text + ")" : from.text,
                [=](Machine& at) { return at.cells[from.run(at)]; }};
    }

    Code<Value> expression() {
        const int kind = pick(12);
        if (kind < 4) return {"i", [](Machine& /*at*/) { return Value{false}; }};
        if (kind < 6) {
            const int line = *loads.insert(next_line()).first;
            return {"fresh[i]", [=](Machine& /*at*/) { return Value{false, {line}}; }};
        }
        Code<Value> one = read(kind == 6);
        if (kind < 8) return one;
        const Code<Value> other = read();
        if (kind == 8)
            return {one.text + " ^ " + other.text, [=](Machine& at) { return one.run(at) + other.run(at); }};
        const Code<bool> test = condition();
        const char* form =
            std::array{"{0} ? {1} : {2}", "select((int2)({2}, 0), (int2)({1}, 0), (int2)(-{0})).x",
                       "pick({0}, (int2)({1}, 0), (int2)({2}, 0))"}[kind - 9];
        return {fmt::format(fmt::runtime(form), test.text, one.text, other.text),
                [=](Machine& at) { return test.run(at) ? one.run(at) : other.run(at); }};
    }

    Code<void> assignment() {
        const int kind = pick(5);
        const Code<std::string> to = lvalue(kind == 0);
        const Code<Value> value = expression();
        const char* form = kind == 0 ? "put(&{}, (int2)(0, {}));" : kind == 1 ? "{} |= {};" : "{} = {};";
        return {fmt::format(fmt::runtime(form), to.text, value.text), [=](Machine& at) {
                    const Value result = kind == 1 ? at.cells[to.run(at)] + value.run(at) : value.run(at);
                    at.cells[to.run(at)] = result;
                }};
    }

    Code<void> whole_copy() {
        const bool is_record = pick(2) == 0;
        const Words names = is_record ? Words{"r", "s"} : Words{"u", "v", "r.pair", "s.pair"};
        const std::string to = one_of(names);
        const std::string from = one_of(names);
        const Words parts = is_record ? Words{".count", ".pair.x", ".pair.y"} : Words{".x", ".y"};
        return {fmt::format(fmt::runtime(is_record ? "{} = same({});" : "{} = ~{}.yx;"), to, from),
                [=](Machine& at) {
                    auto before = at.cells;
                    for (std::size_t part = 0; part < parts.size(); ++part)
                        at.cells[to + parts[part]] = before[from + parts[is_record ? part : 1 - part]];
                }};
    }

    Code<void> use() {
        const Code<Value> value = read();
        return {"out[i] = " + value.text + ";", [=](Machine& at) {
                    const Value used = value.run(at);
                    at.bad_uses += used.is_unwritten ? 1 : 0;
                    at.used_loads.insert(used.loads.begin(), used.loads.end());
                }};
    }

    Action branch() {
        const Code<bool> test = condition();
        source += "if " + test.text + " {\n";
        const Action body = block(2, false);
        source += "}\n";
        return [=](Machine& at) {
            if (test.run(at)) body(at);
        };
    }

    /// Its own `c` is unwritten again on each turn.
    Action loop() {
        source += "for (int turn = 0; turn < 3; ++turn) { int c;\n";
        const Action body = block(4, false);
        source += "}\n";
        return [=](Machine& at) {
            const Value outer = at.cells["c"];
            for (at.turn = 0; at.turn < 3; ++at.turn) {
                at.cells["c"] = {};
                body(at);
            }
            at.turn = 0;
            at.cells["c"] = outer;
        };
    }

    Action block(int length, bool may_nest) {
        std::vector<Action> actions(length);
        for (Action& action : actions) {
            const int kind = pick(may_nest ? 12 : 9);
            if (kind >= 9) {
                action = kind == 9 ? loop() : branch();
                continue;
            }
            const Code<void> simple = kind < 5 ? assignment() : kind < 6 ? whole_copy() : use();
            source += simple.text + "\n";
            action = simple.run;
        }
        return [=](Machine& at) {
            for (const Action& action : actions) action(at);
        };
    }

    std::mt19937 random_;
    std::string getter_;
};

class RandomFunctions : public testing::TestWithParam<unsigned> {};

TEST_P(RandomFunctions, GiveAFaultForEachUseOfAnUnwrittenValue) {
    Generator generator(GetParam());
    std::string calls;
    std::map<int, std::uint64_t> expected;  // By each function's first line.
    std::set<int> used_loads;
    for (int number = 0; number < 4; ++number) {
        const std::string name = fmt::format("f{}", number);
        std::uint64_t& bad_uses = expected[generator.next_line()];
        const auto function = generator.function(name);
        calls += name + "(out, fresh, get_global_id(0));";
        for (int item = 0; item < items; ++item) {
            Machine machine{item};
            function(machine);
            bad_uses += machine.bad_uses;
            used_loads.merge(machine.used_loads);
        }
    }
    const std::string source =
        generator.source + "kernel void k(global int* out, global int* fresh) {" + calls + "}";
    const TempDir folder;
    const CheckedRun run = run_checked(runner({folder.write("a.cl", source)}), {}, {"--uninit"});
    ASSERT_THAT(run.unchecked_reasons, IsEmpty());

    std::map<int, std::uint64_t> found = expected;
    for (auto& entry : found) entry.second = 0;
    std::set<int> reported_loads;
    for (const Reported& finding : run.findings) {
        if (finding.message.find("of 'fresh'") != std::string::npos) {
            reported_loads.insert(finding.line);
        } else {
            std::prev(found.upper_bound(finding.line))->second += finding.count;
        }
    }
    EXPECT_EQ(found, expected) << source << run.err;
    EXPECT_THAT(expected, testing::Contains(testing::Pair(testing::_, testing::Gt(0))));
    EXPECT_THAT(reported_loads, testing::IsSupersetOf(used_loads)) << source;
    EXPECT_LT(reported_loads.size(), generator.loads.size());
}

INSTANTIATE_TEST_SUITE_P(First, RandomFunctions, testing::Values(1));
INSTANTIATE_TEST_SUITE_P(Further, RandomFunctions, testing::Range(2U, 8U));

}  // namespace
}  // namespace clarion::test
