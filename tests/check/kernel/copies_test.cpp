// The check of async copies.

#include <fmt/format.h>

#include <bitset>
#include <random>

#include "check/kernel/marked_run.hpp"

namespace clarion::test {
namespace {

TEST(AsyncCopy, FindsEachFaultOnItsLine) {
    const std::string file = kernel_case("copies.cl");
    expect_marked_findings(file, run_checked(runner({"--global", "32", file}), {}, {"--races"}));
}

TEST(AsyncCopy, LeavesOrderlyKernelsAsTheyWere) {
    expect_as_unchecked({"--global", "32", kernel_case("orderly_copies.cl")}, {"--races", "--uninit"});
}

TEST(AsyncCopy, IsFollowedIntoOtherUnits) {
    const TempDir folder;
    const auto helpers = folder.write("helpers.cl", R"(
        event_t load(local int* to, global int* from) { return async_work_group_copy(to, from, 8, 0); }
        int first(local int* of) { return of[0]; })");
    const auto kernel = folder.write("kernel.cl", R"(
        event_t load(local int* to, global int* from); int first(local int* of);
        kernel void k(global int* out, local int* scratch) {
            event_t done = load(scratch, out);
            out[16 + get_local_id(0)] = first(scratch);
            wait_group_events(1, &done);
            out[32 + get_local_id(0)] = scratch[7];
        })");
    const CheckedRun run = run_checked(runner({"--names", "out,scratch", helpers, kernel}), {}, {"--races"});
    EXPECT_THAT(run.findings, testing::Contains(kernel_finding("async-copy", 3, 16, "async copy at line 2")));
}

TEST(AsyncCopy, SaysWhatItCannotFollow) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(
        kernel void many(global int* out) {
            local int tile[33];
            event_t events[33];
            for (int i = 0; i < 33; ++i) events[i] = async_work_group_copy(tile + i, out + i, 1, 0);
            wait_group_events(33, events);
        }
        kernel void callee(global int* out) { out[32 + get_local_id(0)] = 1; }
        kernel void caller(global int* out, local int* scratch) {
            event_t done = async_work_group_copy(scratch, out, 16, 0);
            callee(out);
            wait_group_events(1, &done);
        })");
    const CheckedRun run = run_checked(runner({file}), {}, {"--races"});
    EXPECT_EQ(run.status, 1) << run.err;
    EXPECT_THAT(run.unchecked_reasons, testing::UnorderedElementsAre(HasSubstr("more than 32 in flight"),
                                                                     HasSubstr("called a kernel")));
}

/// Writes the script of scripted_copies.cl, and counts the faults on each of its lines.
class CopyScript {
public:
    std::vector<int> words{0};
    std::map<int, std::uint64_t> faults;

    void copy(bool stores, int event, int in_tile, int in_out, int count, int stride) {
        Copy made{stores, event};
        for (int element = 0; element < count; ++element) {
            made.elements[tile].set(in_tile + element);
            made.elements[out].set(in_out + element * stride);
        }
        for (const Side side : {tile, out}) {
            if ((made.elements[side] & barred(side, made.writes(side))).any()) ++faults[stores ? 15 : 14];
        }
        in_flight_.push_back(made);
        add_step({stores ? 1 : 0, event, in_tile, in_out, count, stride});
    }

    void wait(int event) {
        if (std::erase_if(in_flight_, [&](const Copy& copy) { return copy.event == event; }) != 0)
            add_step({2, event, 0, 0, 0, 0});
    }

private:
    enum Side { tile, out };

    struct Copy {
        bool stores;
        int event;
        std::array<std::bitset<64>, 2> elements{};

        [[nodiscard]] bool writes(Side side) const { return stores == (side == out); }
    };

    [[nodiscard]] std::bitset<64> barred(Side side, bool to_a_write) const {
        std::bitset<64> all;
        for (const Copy& copy : in_flight_) {
            if (to_a_write || copy.writes(side)) all |= copy.elements[side];
        }
        return all;
    }

    void add_step(const std::vector<int>& step) {
        ++words[0];
        words.insert(words.end(), step.begin(), step.end());
        int line = 22;
        for (const Side side : {tile, out}) {
            for (const bool writes : {false, true}) faults[line++] += barred(side, writes).count();
        }
    }

    std::vector<Copy> in_flight_;
};

TEST(AsyncCopy, BarsExactlyTheElementsThatRandomCopiesHaveInFlight) {
    std::mt19937 random(5);
    const auto pick = [&](int choices) { return static_cast<int>(random() % choices); };
    CopyScript script;
    for (int round = 0; round < 300; ++round) {
        const bool stores = pick(2) == 0;
        const int count = pick(5);
        const int stride = 1 + pick(3);
        const int tile_pitch = pick(13) - 6;
        const int out_pitch = pick(13) - 6;
        const int in_tile = 18 + pick(20);
        const int in_out = 18 + pick(16);
        // The rows of a tile, now and then with one out of line.
        for (int row = 0, rows = 1 + pick(4); row < rows; ++row)
            script.copy(stores, round % 3, in_tile + row * tile_pitch, in_out + row * out_pitch + pick(8) / 7,
                        count, stride);
        script.wait((round + 1) % 3);
        if (pick(2) == 0) script.wait(pick(3));
    }
    for (int event = 0; event < 3; ++event) script.wait(event);

    const std::string words = fmt::to_string(fmt::join(script.words, ","));
    const CheckedRun run =
        run_checked(runner({"--script", words, kernel_case("scripted_copies.cl")}), {}, {"--races"});
    std::map<int, std::uint64_t> found;
    for (const Reported& finding : run.findings) found[finding.line] += finding.count;
    EXPECT_EQ(found, script.faults) << run.err;
    EXPECT_THAT(run.findings, testing::Each(Field(&Reported::kind, "async-copy")));
    EXPECT_THAT(run.unchecked_reasons, IsEmpty());
}

}  // namespace
}  // namespace clarion::test
