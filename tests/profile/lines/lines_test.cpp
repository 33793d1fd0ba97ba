#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.hpp"
#include "support/process.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

#include "walk.h"

using nlohmann::json;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;
using Words = std::vector<std::string>;

std::string own_file(const std::string& name) {
    return source_dir() / "tests/profile/lines" / name;
}

struct Profiled : Outcome {
    json report;

    [[nodiscard]] json kernel(const std::string& name) const {
        for (const json& each : report["kernels"]) {
            if (each["name"] == name) return each;
        }
        ADD_FAILURE() << "no kernel '" << name << "' in\n" << err;
        return {{"lines", json::array()}};
    }

    /// Of a kernel's lines that have that space and access.
    [[nodiscard]] double total(const std::string& name, const std::string& space, const std::string& access,
                               const std::string& column) const {
        double sum = 0;
        for (const json& line : json(kernel(name)["lines"]))
            sum += line["space"] == space && line["access"] == access ? line[column].get<double>() : 0;
        return sum;
    }

    /// The messages of --lines' own kinds.
    [[nodiscard]] std::multimap<std::string, std::string> advice() const {
        std::multimap<std::string, std::string> found;
        for (const json& each : report["advice"]) {
            const std::string kind = each["kind"];
            if (kind == "uncoalesced" || kind == "bank-conflict" || kind == "divergence")
                found.emplace(kind, each["message"]);
        }
        return found;
    }
};

Words subject(const std::string& file, const Words& steps, const std::string& options = "") {
    Words command{built_program("lines_subject"), file, options};
    command.insert(command.end(), steps.begin(), steps.end());
    return command;
}

Profiled profile(const Words& program, const Words& flags = {}) {
    const TempDir folder;
    Words command{built_program("clarion"), "profile", "--lines", "--json", folder / "report.json"};
    command.insert(command.end(), flags.begin(), flags.end());
    command.emplace_back("--");
    command.insert(command.end(), program.begin(), program.end());
    const Outcome run = run_process(command);
    EXPECT_EQ(run.status, 0) << run.err;
    return {run, json::parse(read_text(folder / "report.json"))};
}

/// By line and then "SPACE ACCESS": requests, sectors or passes, and the ideal.
using Table = std::map<std::pair<int, std::string>, Words>;

Table counted_in(const Profiled& run) {
    Table table;
    for (const json& kernel : run.report["kernels"]) {
        for (const json& line : kernel["lines"]) {
            table[{line["line"], fmt::format("{} {}", line.value("space", ""), line.value("access", ""))}] = {
                line["requests"].dump(), line[line["space"] == "local" ? "passes" : "sectors"].dump(),
                line["ideal"].dump()};
        }
    }
    return table;
}

/// A * stands for a count that depends on where the driver puts a variable.
void expect_counts_in_comments(const Profiled& run, const std::string& file) {
    Table counted = counted_in(run);
    Table expected;
    for (int number = 0; const std::string& line : base::fields(read_text(file), '\n')) {
        ++number;
        if (line.find("//=") == std::string::npos) continue;
        for (const std::string& access : base::split(line.substr(line.find("//=") + 3), ";")) {
            const Words words = base::split(access, " ");
            const std::pair key(number, words[0] + " " + words[1]);
            expected[key] = {words[2], words[3] == "*" && counted.contains(key) ? counted[key][1] : words[3],
                             words[4]};
        }
    }
    EXPECT_THAT(counted, testing::ContainerEq(expected)) << run.err;
}

std::vector<Words> rows_of(const std::string& name) {
    std::vector<Words> rows;
    for (const std::string& line : base::split(read_text(case_file("profile/" + name)), "\n"))
        rows.push_back(base::split(line, "\t"));
    return rows;
}

TEST(Lines, AgreeWithTheHardwaresCountersAndAdviseOnTheBadPatterns) {
    const std::vector<Words> launches = rows_of("index.tsv");
    const std::vector<Words> counts = rows_of("counts.tsv");
    std::multimap<std::string, std::string> advice;
    std::string shown;
    for (std::size_t row = 1; row < counts.size(); ++row) {
        const std::string& kernel = counts[row][0];
        const Profiled run = profile(
            subject(case_file("profile/patterns.cl"), {fmt::to_string(fmt::join(launches.at(row), " "))}));
        for (std::size_t column = 1; column < counts[row].size(); ++column) {
            const Words name = base::split(counts[0][column], "_");
            const double expected = std::stod(counts[row][column]);
            EXPECT_NEAR(run.total(kernel, name[0], name[1], name[2]), expected, 0.02 * expected)
                << kernel << ' ' << counts[0][column];
        }
        advice.merge(run.advice());
        shown += run.err;
    }
    EXPECT_THAT(
        advice,
        testing::UnorderedElementsAre(
            Pair("uncoalesced", mentions("patterns.cl:20 of 'transpose_naive' stores", "4,096 bytes apart")),
            Pair("bank-conflict", mentions("patterns.cl:28 of 'transpose_tiled'", "128 bytes apart")),
            Pair("uncoalesced", mentions("'row_sums' loads", "256 bytes apart")),
            Pair("uncoalesced", mentions("'one_channel'", "3 bytes apart"))));
    EXPECT_THAT(shown, mentions("patterns.cl:20 | out[x * n + y] = in[y * n + x];", "pad each row"));
}

TEST(Lines, CountEveryFormOfAccessAndLeaveTheProgramAsItWas) {
    const Words program =
        subject(own_file("language.cl"),
                {"forms 64 64 ramp:256 ramp:256 ramp:4 local:512", "barriers 64 64 ramp:64 3", "out-of-order",
                 "in_place 64 64 ramp:1024 part:4096 host:64 image:64"});
    const Profiled run = profile(program);
    expect_counts_in_comments(run, own_file("language.cl"));
    EXPECT_EQ(run.out, run_process(program).out);
    EXPECT_THAT(run.out, mentions("once"));
}

/// walk.cl and the warp model, said as plainly as possible.
class WalkModel {
public:
    explicit WalkModel(unsigned lanes) : lanes_(lanes) {}

    void launch(unsigned seed, unsigned groups, unsigned group_size) {
        for (unsigned group = 0; group < groups; ++group) {
            for (unsigned rank = 0; rank < group_size; ++rank) work_item(seed, group, rank);
        }
    }

    [[nodiscard]] Table table() const {
        std::map<std::pair<int, std::string>, std::array<std::size_t, 3>> sums;
        for (const auto& [request, bytes] : requests_) {
            const bool is_local = request.first.second == "local store";
            std::map<unsigned, std::set<unsigned>> blocks;  // By bank.
            for (const unsigned byte : bytes)
                blocks[is_local ? byte / 4 % 32 : 0].insert(byte / (is_local ? 4 : 32));
            std::size_t most = 0;
            for (const auto& bank : blocks) most = std::max(most, bank.second.size());
            auto& [requests, actual, ideal] = sums[request.first];
            ++requests;
            actual += most;
            ideal += 1 + (bytes.size() - 1) / (is_local ? 128 : 32);
        }
        Table table;
        for (const auto& [line, sum] : sums)
            table[line] = {std::to_string(sum[0]), std::to_string(sum[1]), std::to_string(sum[2])};
        return table;
    }

private:
    void work_item(unsigned seed, unsigned group, unsigned rank) {
        const auto access = [&](int line, const char* what, unsigned turn, unsigned inner, unsigned address,
                                unsigned size) {
            std::set<unsigned>& bytes = requests_[{{line, what}, {seed, group, rank / lanes_, turn, inner}}];
            for (unsigned byte = 0; byte < size; ++byte) bytes.insert(address + byte);
        };
        const unsigned item = group * 1000 + rank;
        const unsigned stride = draw(seed, 0, 0, 36);
        for (unsigned i = 0; i < draw(seed, item, 1, 6); ++i) {
            if (draw(seed, item, 10 + i, 3) == 0) continue;
            access(15, "global load", i, 0, 4 * (rank * stride + i), 12);
            for (unsigned j = 0; draw(seed, item, 100 + 10 * i + j, 3) != 0 && j < 5; ++j)
                access(17, "local store", i, j,
                       4 * (j % 2 != 0 ? draw(seed, item, j, 2048) : rank * stride % 2048), 4);
            const unsigned call = draw(seed, item, 20 + i, 2);
            access(4, "global load", i, call, call != 0 ? rank * stride : draw(seed, item, i, 500), 1);
        }
        access(21, "global store", 0, 0, 4 * item, 4);
    }

    unsigned lanes_;
    std::map<std::pair<std::pair<int, std::string>, std::array<unsigned, 5>>, std::set<unsigned>> requests_;
};

TEST(Lines, AgreeWithAPlainModelOnRandomWalks) {
    for (const unsigned lanes : {32, 64}) {
        WalkModel model(lanes);
        Words steps;
        for (unsigned seed = lanes; seed < lanes + 12; ++seed) {
            const unsigned groups = 1 + draw(seed, 0, 1, 3);
            steps.push_back(fmt::format("walk {},5 20,5 zeros:4096 zeros:4096 {}", 20 * groups, seed));
            model.launch(seed, groups, 100);
        }
        const Profiled run = profile(subject(own_file("walk.cl"), steps, "-I " + own_file("")),
                                     {"--warp", std::to_string(lanes)});
        EXPECT_THAT(counted_in(run), testing::ContainerEq(model.table())) << lanes << " lanes\n" << run.err;
    }
}

TEST(Lines, AdviseOnDivergenceButNotOnATreeReduction) {
    const Profiled run = profile(
        subject(own_file("habits.cl"), {"alternating 65536 256 zeros:65536 1",
                                        "guarded_sum 65536 256 zeros:65536 zeros:256 local:1024 65000"}));
    EXPECT_THAT(
        run.advice(),
        ElementsAre(Pair("divergence", mentions("habits.cl:10 of 'alternating'", "16.0 of 32 lanes"))));
}

TEST(Lines, NameTheLaunchesThatCannotBeCounted) {
    const Words program =
        subject(own_file("habits.cl"), {"follows 1 1 zeros:1", "gated", "bump 64 64 ramp:64 1", "ungated",
                                        "bump 64 64 ramp:64 1", "bump 64 64 ramp:64 2"});
    const Profiled run = profile(program);
    EXPECT_EQ(run.out, run_process(program).out);
    EXPECT_THAT(run.kernel("follows").value("why_not_counted", ""),
                mentions("pointers that are not its arguments"));
    EXPECT_THAT(run.kernel("bump").value("why_not_counted", ""),
                mentions("1 of its 3 launches", "user event"));
    EXPECT_EQ(run.total("bump", "global", "store", "sectors"), 8 + 16);
}

TEST(Lines, RefuseOptionsThatMeanNothing) {
    const auto error_of = [](const Words& flags) {
        Words command{built_program("clarion"), "profile"};
        command.insert(command.end(), flags.begin(), flags.end());
        command.insert(command.end(), {"--", "true"});
        const Outcome run = run_process(command);
        EXPECT_EQ(run.status, 2);
        return run.err;
    };
    EXPECT_THAT(error_of({"--lines", "--warp", "48"}), mentions("32 or 64"));
    EXPECT_THAT(error_of({"--warp", "64"}), mentions("--warp is for --lines"));
    EXPECT_THAT(error_of({"--kernel", "a*"}), mentions("--kernel is for --lines"));
}

TEST(SlowLines, ScaleUpFromSamplesOfTurnsGroupsAndLaunches) {
    Words steps{"long_loops 4096 128 zeros:16384 zeros:4096 77 1000", "chain 2560000 128 zeros:20000 zeros:1",
                "lopsided 8192 256 zeros:25000 zeros:8 100000", "alternating 65536 256 zeros:65536 32"};
    for (int launch = 1; launch <= 100; ++launch)
        steps.push_back(fmt::format("bump {} - zeros:8192 1", 64 * launch));
    const Profiled run = profile(subject(own_file("habits.cl"), steps));
    const double requests = 128.0 * 77 * 1000;
    EXPECT_NEAR(run.total("long_loops", "global", "load", "requests"), requests, 0.02 * requests);
    EXPECT_NEAR(run.total("lopsided", "global", "store", "requests"), 3.2e6, 0.02 * 3.2e6);
    EXPECT_GE(run.total("chain", "global", "atomic", "requests"), 3 * 20000 - 100);
    EXPECT_EQ(run.total("bump", "global", "store", "ideal"), 8 * 5050);
    EXPECT_THAT(run.advice(), IsEmpty());
}

TEST(SlowLines, AllowForTheFirstGroupAndForWorkThatShrinks) {
    Words steps{"first_group 1048576 64 zeros:262144"};
    double lanes = 0;
    for (int done = 0; done < 256; ++done) {
        steps.push_back(fmt::format("shrinking 256,256 32,4 zeros:16384 {}", done));
        lanes += (256 - done) * (256 - done);
    }
    const Profiled run = profile(subject(own_file("habits.cl"), steps));
    EXPECT_NEAR(run.total("first_group", "global", "load", "requests"), 10000, 200);
    const json line = run.kernel("shrinking")["lines"].at(0);
    EXPECT_NEAR(line.value("requests", 0.0) * line.value("active_lanes", 0.0), lanes, 0.02 * lanes);
}

TEST(SlowLines, BlameANarrowGroupWhereItsRowsAreApart) {
    const Profiled run =
        profile(subject(own_file("habits.cl"), {"product 64,64 8,8 zeros:1024 zeros:1024 zeros:1024 64"}));
    EXPECT_THAT(run.advice(), ElementsAre(Pair("uncoalesced", mentions("only 8 work-items wide"))));
}

TEST(SlowLines, CountOnlyTheKernelsThatAreAskedFor) {
    const Words program =
        subject(own_file("habits.cl"), {"bump 64 64 ramp:64 1", "alternating 256 256 zeros:256 1"});
    const Profiled run = profile(program, {"--kernel", "bu*"});
    EXPECT_THAT(run.kernel("bump")["lines"], testing::SizeIs(2));
    EXPECT_THAT(run.kernel("alternating")["lines"], IsEmpty());
    EXPECT_THAT(profile(program, {"--kernel", "none"}).err, mentions("no launch matched --kernel 'none'"));
}

TEST(SlowLines, FollowLinkedUnits) {
    const TempDir folder;
    const std::string helper = folder.write("helper.cl", "void bump(global int* p) {\n++*p; }");
    const std::string main = folder.write(
        "main.cl",
        "void bump(global int* p);\nkernel void k(global int* p) { bump(p + 2 * get_global_id(0)); }");
    const Words program = subject(helper + "+" + main, {"k 64 64 ramp:64"});
    const Outcome plain = run_process(program);
    if (plain.status != 0) GTEST_SKIP() << "the driver cannot run it: " << plain.err;
    const Profiled run = profile(program);
    EXPECT_EQ(run.out, plain.out);
    EXPECT_THAT(run.err, mentions("line 2 | ++*p; }"));
    EXPECT_EQ(run.total("k", "global", "store", "sectors"), 16);
}

/// The pointer is four bytes into its allocation.
void expect_a_copy_of(const std::string& memory) {
    const Words program = subject(own_file("habits.cl"), {"bump 64 64 " + memory + ":64 1"});
    const Outcome plain = run_process(program);
    if (plain.status != 0) GTEST_SKIP() << "the driver cannot run it: " << plain.err;
    const Profiled run = profile(program);
    EXPECT_EQ(run.out, plain.out);
    EXPECT_EQ(run.total("bump", "global", "store", "sectors"), 10);
}

TEST(SlowLines, CopySharedVirtualMemory) {
    expect_a_copy_of("svm");
}

TEST(SlowLines, CopyUnifiedSharedMemory) {
    expect_a_copy_of("usm");
}

TEST(SlowLines, TellTheSpacesOfGenericPointersApart) {
    const Words program =
        subject(own_file("generic.cl"), {"spaces 64 64 ramp:64 local:256", "counts_launches 1 1 ramp:1"},
                "-cl-std=CL2.0");
    const Outcome plain = run_process(program);
    if (plain.status != 0) GTEST_SKIP() << "the driver cannot run it: " << plain.err;
    const Profiled run = profile(program);
    expect_counts_in_comments(run, own_file("generic.cl"));
    EXPECT_EQ(run.out, plain.out);
    EXPECT_THAT(run.kernel("counts_launches").value("why_not_counted", ""),
                mentions("program-scope variables"));
}

TEST(SlowLines, AreGivenByRun) {
    const Outcome run = run_process({built_program("clarion"), "run", own_file("habits.cl"), "bump",
                                     "--global", "4", "--local", "4", "out:-:32", "8", "--lines"});
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(run.out, testing::StartsWith("1 0 0 0 0 0 0 0 1 0"));
    EXPECT_THAT(run.err, mentions("habits.cl:44 | ++data", "4.0 times the ideal", "32 bytes apart"));
}

}  // namespace
}  // namespace clarion::test
