// Guards that are proved before a launch are taken out, so a wrong proof would lose a finding.

#include <fmt/format.h>

#include <random>

#include "check/kernel/marked_run.hpp"
#include "checks/bounds/proof/interval.hpp"

namespace clarion::test {
namespace {

using checks::bounds::Interval;
using checks::bounds::Op;
using checks::bounds::Type;
using checks::bounds::Wide;

class Dice {
public:
    explicit Dice(unsigned seed) : random_(seed) {}

    int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
    std::string one_of(const Words& words) { return words[random_() % words.size()]; }

private:
    std::minstd_rand random_;
};

Interval random_interval(Dice& dice, Type type) {
    const Interval all = Interval::all_of(type);
    const int low = dice.between(0, 1) == 0
                        ? dice.between(0, 8)
                        : dice.between(static_cast<int>(all.low), static_cast<int>(all.high));
    const int stride = dice.between(1, 8);
    const int steps =
        std::min(dice.between(0, 2) * dice.between(1, 9), static_cast<int>(all.high - low) / stride);
    return {low, low + steps * stride, steps != 0 ? stride : 0};
}

std::vector<int> members_of(const Interval& set) {
    std::vector<int> members;
    for (Wide each = set.low; each <= set.high; each += std::max<Wide>(set.stride, 1))
        members.push_back(static_cast<int>(each));
    return members;
}

bool admits(const Interval& set, int number) {
    return set.is_poison ||
           (number >= set.low && number <= set.high &&
            (number == set.low || (set.stride != 0 && (number - set.low) % set.stride == 0)));
}

/// In eight bits. Nothing where it is undefined.
std::optional<int> plain_result(Op op, int left, int right, bool is_signed) {
    if (right == 0 && (op == Op::divide || op == Op::remainder)) return std::nullopt;
    const int divisor = right != 0 ? right : 1;
    const std::array results{left + right,        left - right,          left * right,
                             left / divisor,      left % divisor,        left << (right & 7),
                             left >> (right & 7), left & right,          left | right,
                             left ^ right,        std::min(left, right), std::max(left, right)};
    const int exact = results.at(static_cast<int>(op) - static_cast<int>(Op::add));
    const int wrapped = is_signed ? static_cast<std::int8_t>(exact) : static_cast<std::uint8_t>(exact);
    return is_signed && wrapped != exact && op != Op::shift_left ? std::nullopt : std::optional(wrapped);
}

TEST(Interval, HoldsEveryResultAndIsPoisonWhereOneIsUndefined) {
    Dice dice(1);
    for (int trial = 0; trial < 20000; ++trial) {
        const Type type{8, trial % 2 == 0};
        const auto op = static_cast<Op>(dice.between(static_cast<int>(Op::add), static_cast<int>(Op::max)));
        const Interval left = random_interval(dice, type);
        const Interval right = random_interval(dice, type);
        const Interval result = compute(op, left, right, type);
        const Interval cast = convert(left, {8, !type.is_signed});
        const Interval widened = widen(left, right, type);
        bool holds = result.is_poison || result.fits(type);
        for (const int one : members_of(left)) {
            holds &=
                admits(cast, type.is_signed ? static_cast<std::uint8_t>(one) : static_cast<std::int8_t>(one));
            for (const int other : members_of(right)) {
                const std::optional<int> plain = plain_result(op, one, other, type.is_signed);
                holds &= (plain ? admits(result, *plain) : result.is_poison) && admits(widened, one) &&
                         admits(widened, other);
            }
        }
        ASSERT_TRUE(holds) << "trial " << trial;
    }
}

/// Lines that each read `in` at one place, under random conditions and loops. Each also counts its own bad
/// reads in `out`, which needs no checker.
class RandomKernel {
public:
    static constexpr int first_line = 7;
    static constexpr int lines = 64;

    explicit RandomKernel(unsigned seed) : dice_(seed) {}

    std::string source() {
        std::string text =
            "typedef struct { int x; short y; global const int* p; } Pair;\n"
            "int note(global int* count, int at) { if (at < 0 || at >= 64) atomic_inc(count); return at; }\n"
            "void step(int* x, int by) { if (by > 9) return; *x += by; }\n"
            "int larger(Pair pair) { if (pair.x > pair.y) return pair.x; return pair.y; }\n"
            "kernel void k(global int* out, global const int* in, global int* other, int n) {\n"
            "    int sum = 0;\n";
        for (int line = 0; line < lines; ++line)
            text += fmt::format("    {{ int a = get_global_id(0), b = get_local_id(0), c = {}; {} }}\n",
                                dice_.between(0, 63), statement(3, line));
        return text + "    other[get_global_id(0)] = sum;\n}\n";
    }

private:
    /// Gives `form` a value for each V, a condition for each C, a small number for each N and a variable for
    /// each X.
    std::string fill(const std::string& form, int depth) {
        std::string text;
        for (const char letter : form) {
            text += letter == 'V'   ? value(depth)
                    : letter == 'C' ? fill(dice_.one_of(conditions_), depth)
                    : letter == 'N' ? std::to_string(dice_.between(1, dice_.between(1, 66)))
                    : letter == 'X' ? dice_.one_of({"a", "b", "c"})
                                    : std::string(1, letter);
        }
        return text;
    }

    std::string value(int depth) {
        const bool is_leaf = depth == 0 || dice_.between(0, 2) == 0;
        return fill(dice_.one_of(is_leaf ? Words{"X", "X", "X", "N", "(n - N)"} : values_), depth - 1);
    }

    std::string statement(int depth, int line) {
        std::string text = fill(dice_.one_of(depth == 0 ? reads_ : statements_), 1);
        const std::size_t hole = text.find('@');
        return text.replace(hole, 1, depth == 0 ? fmt::format("out + {}", line) : statement(depth - 1, line));
    }

    const Words values_{"(V + V)",
                        "(V - V)",
                        "(V / N)",
                        "(V % N)",
                        "(V & N)",
                        "(V | V)",
                        "(V ^ V)",
                        "(V >> 1)",
                        "(V * 2)",
                        "(V & ~3)",
                        "min(V, V)",
                        "max(V, V)",
                        "clamp(V, 0, N)",
                        "(X < N ? V : V)",
                        "(int)(uchar)(V - N)",
                        "(int)((uint)(V - N) % N)"};
    const Words conditions_{"V < V",
                            "X >= N",
                            "X <= V",
                            "X == V",
                            "X != N",
                            "X + N < n",
                            "(uint)(X - N) < N",
                            "!(X > N)",
                            "(X > N && X < n)",
                            "(X < N || X > N)"};
    const Words statements_{"if (C) { @ }",
                            "if (C) X = V; else X += V; @",
                            "if (C) {} else { @ }",
                            "X = V; @",
                            "{ const bool t = C; X = V; if (t) { @ } }",
                            "{ const bool t = C; if (t) { @ } }",
                            "for (int i = V; i < N; i += N) { X = i; @ }",
                            "for (int i = N; i > 0; i /= 2) { if (C) continue; X = i; if (C) break; } @",
                            "_Pragma(\"unroll\") for (int i = 0; i < 3; ++i) { @ X += N; }",
                            "{ int i = 0; do X++; while (++i < N); } @",
                            "switch (V & 3) { case 0: X = V; case 1: X += N; break; default: X = N; } @",
                            "step(C ? &X : &X, V); @",
                            "{ int t[2] = {0, 0}; t[0] = N; t[V & 1] = V; X = t[0]; } @",
                            "{ Pair s = {V, V}, t = s; t.y += V; X = larger(t); } @"};
    const Words reads_{"sum += in[note(@, V + N - 2)];", "sum += *(in + note(@, X + N - 2));",
                       "{ Pair s = {0, 0, in + 3}; sum += s.p[note(@, V) - 3]; }"};
    Dice dice_;
};

/// How many guards each dumped build goes without.
std::multiset<std::size_t> guards_taken_out(const std::filesystem::path& dump) {
    std::multiset<std::size_t> counts;
    for (const auto& entry : std::filesystem::directory_iterator(dump)) {
        std::istringstream text(read_text(entry));
        std::size_t count = 0;
        for (std::string line; std::getline(text, line);) count += line.ends_with("(test) 1") ? 1 : 0;
        if (entry.path().extension() == ".cl") counts.insert(count);
    }
    return counts;
}

void expect_every_bad_read(unsigned seed) {
    const TempDir folder;
    const std::string source = RandomKernel(seed).source();
    SCOPED_TRACE(source);
    const CheckedRun run = run_checked(runner({"--global", "48", folder.write("random.cl", source)}), {},
                                       {"--dump", folder / "dump"});
    ASSERT_EQ(run.program_status, 0) << run.err;

    std::map<int, std::uint64_t> expected;
    std::istringstream counts(run.out.substr(run.out.find(':') + 1));
    for (int line = 0, count = 0; counts >> count; ++line) {
        if (count != line) expected[RandomKernel::first_line + line] = count - line;  // It began as a ramp.
    }
    std::map<int, std::uint64_t> found;
    for (const Reported& finding : run.findings) found[finding.line] += finding.count;
    EXPECT_EQ(found, expected);
    EXPECT_THAT(expected, testing::Not(IsEmpty()));
    EXPECT_THAT(guards_taken_out(folder / "dump"), ElementsAre(testing::Ge(RandomKernel::lines / 4)));
}

TEST(Proof, LosesNoBadReadOfARandomKernel) {
    expect_every_bad_read(1);
}

TEST(Proof, LosesNoBadReadOfManyRandomKernels) {
    for (unsigned seed = 2; seed < 14; ++seed) expect_every_bad_read(seed);
}

TEST(Proof, LeavesTheGuardsOfAccessesThatOnlyLookSafe) {
    const TempDir folder;
    const std::string file = kernel_case("nearly_proved.cl");
    expect_marked_findings(file, run_checked(runner({file}), {}, {"--dump", folder / "dump"}));
    EXPECT_THAT(guards_taken_out(folder / "dump"), ElementsAre(testing::Gt(0)));
}

TEST(Proof, HoldsOnlyForLaunchesThatKeepToIt) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(
        kernel void k(global int* out, int turn) {
            out[get_global_id(0) + 16 * turn] = 1;  //! out-of-bounds 32 element 64
        })");
    expect_marked_findings(file,
                           run_checked(runner({"--repeat", "6", file}), {}, {"--dump", folder / "dump"}));
    EXPECT_THAT(guards_taken_out(folder / "dump"), ElementsAre(0, 1));
}

TEST(Proof, TakesOutAllGuardsOfATiledKernelButThoseThatDependOnData) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(
        kernel void k(global int* out, global const int* in, local int* scratch, int n) {
            const int item = get_local_id(0);
            int sums[4] = {0};
            for (int start = 0; start < n; start += get_local_size(0)) {
                scratch[item] = in[start + item];
                barrier(CLK_LOCAL_MEM_FENCE);
                #pragma unroll
                for (int k = 0; k < 4; ++k) sums[k] += scratch[min(item + k, 15)];
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            if (get_global_id(0) < n) out[get_global_id(0)] = in[sums[3] % 64];
        })");
    const Words arguments{"--global", "1048576", file};
    const CheckedRun run = run_checked(runner(arguments), {}, {"--dump", folder / "dump"});
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(run.out, run_process(runner(arguments)).out);
    EXPECT_THAT(guards_taken_out(folder / "dump"), ElementsAre(5));
}

}  // namespace
}  // namespace clarion::test
