// Compares the race check's verdicts on random kernels with those of a plain happens-before reference.

#include <fmt/format.h>

#include <iterator>

#include "check/kernel/marked_run.hpp"
#include "check/memory_model/litmus.hpp"

namespace clarion::test::litmus {
namespace {

using Races = std::map<std::pair<int, int>, Verdict>;

struct Sample {
    const char* name;
    Dialect dialect;
    unsigned seed;
    int kernels;
};

std::ostream& operator<<(std::ostream& stream, const Sample& sample) {
    return stream << sample.name;
}

/// Only an OpenCL 3.0 device lists its features.
bool device_speaks(const Dialect& dialect) {
    constexpr cl_device_info features_query = 0x106f;
    std::string features(1 << 16, '\0');
    clGetDeviceInfo(default_device().handle, features_query, features.size(), features.data(), nullptr);
    const auto has = [&](const char* feature) { return features.find(feature) != std::string::npos; };
    return (!dialect.has_c11 || (has("atomic_order_seq_cst") && has("atomic_scope_device"))) &&
           (!dialect.has_sub_groups || default_device().has_extension("cl_intel_required_subgroup_size"));
}

std::map<std::string, Log> logs_in(const std::string& output) {
    std::map<std::string, Log> logs;
    std::istringstream lines(output);
    for (std::string name, values; std::getline(lines, name, ':') && std::getline(lines, values);) {
        std::istringstream numbers(values);
        logs[name].assign(std::istream_iterator<int>(numbers), {});
    }
    return logs;
}

/// `start` is the line of the kernel's first statement.
Races reported_races(const CheckedRun& run, const std::string& kernel, int start) {
    const std::regex two_lines(R"(at line (\d+).* at line (\d+))");
    Races races;
    const auto add = [&](const Reported& reported, Verdict verdict) {
        std::smatch lines;
        if (reported.kernel != kernel) return;
        ASSERT_TRUE(reported.kind == "data-race" && std::regex_search(reported.message, lines, two_lines))
            << reported;
        races[std::minmax({std::stoi(lines[1]) - start, std::stoi(lines[2]) - start})] = verdict;
    };
    for (const Reported& note : run.notes) add(note, Verdict::same_value);
    for (const Reported& finding : run.findings) add(finding, Verdict::race);
    return races;
}

Verdict verdict_on(int cell, const Kernel& kernel, const Races& races) {
    Verdict worst = Verdict::silent;
    for (const auto& [pair, verdict] : races) {
        if (kernel.statements.at(pair.first).cell == cell) worst = std::max(worst, verdict);
    }
    return worst;
}

class MemoryModel : public testing::TestWithParam<Sample> {
protected:
    /// What is reported has to be a race by the strict reading, and what is one by the lenient has to be
    /// reported.
    void compare(const Kernel& kernel, const Log& log, const Races& reported) {
        const Races possible = races_in(kernel, log, Reading::strict);
        const Races certain = races_in(kernel, log, Reading::lenient);
        for (const auto& [pair, verdict] : reported) {
            // Of a work-item's two stores the check names the last, even if only the first differs from a
            // rival's.
            const Verdict of_cell = verdict_on(kernel.statements.at(pair.first).cell, kernel, possible);
            EXPECT_TRUE(possible.contains(pair) && (possible.at(pair) == verdict || of_cell == verdict))
                << "a false " << (verdict == Verdict::race ? "race" : "note") << " between statements "
                << pair.first << " and " << pair.second;
        }
        std::map<int, int> accesses;
        for (const Statement& statement : kernel.statements) {
            if (statement.is_access()) ++accesses[statement.cell];
        }
        for (const auto& [cell, count] : accesses) {
            const Verdict least = verdict_on(cell, kernel, certain);
            const Verdict given = verdict_on(cell, kernel, reported);
            // The check keeps a cell's last write, so a third access meets only one of two that stored alike.
            const bool is_masked = given == Verdict::same_value && count > 2;
            EXPECT_TRUE(given >= least || is_masked || !is_sequential_) << "a missed race in cell " << cell;
            if (given == least) ++agreements_[given];
        }
    }

    /// Work-items that run at once may hide a race from the check, now and then.
    bool is_sequential_ = default_device().platform_name == "Portable Computing Language";
    std::map<Verdict, int> agreements_;
};

TEST_P(MemoryModel, GivesTheVerdictsOfTheReference) {
    const Sample& sample = GetParam();
    if (!device_speaks(sample.dialect)) GTEST_SKIP() << "the device lacks these atomics, or sub-groups of 8";
    std::mt19937 random(sample.seed);
    std::vector<Kernel> kernels;
    std::vector<int> starts;
    std::string source;
    const auto name_of = [](int number) { return fmt::format("k{}", number); };
    for (int number = 0; number < sample.kernels; ++number) {
        starts.push_back(static_cast<int>(std::ranges::count(source, '\n')) + 1 + first_line);
        source += source_of(kernels.emplace_back(random_kernel(random, sample.dialect)), name_of(number),
                            sample.dialect);
    }

    const TempDir folder;
    const CheckedRun run = run_checked(
        runner({"--global", std::to_string(groups * group_size), "--options",
                sample.dialect.has_c11 ? "-cl-std=CL3.0" : "", "--script",
                fmt::to_string(fmt::join(std::array<int, 64>{}, ",")), folder.write("litmus.cl", source)}),
        {"POCL_MAX_PTHREAD_COUNT=1", "POCL_CPU_MAX_CU_COUNT=1"}, {"--races"});
    ASSERT_EQ(run.program_status, 0) << run.err;
    ASSERT_THAT(run.unchecked_reasons, IsEmpty());

    const std::map<std::string, Log> logs = logs_in(run.out);
    for (int number = 0; number < sample.kernels; ++number) {
        const std::string name = name_of(number);
        SCOPED_TRACE(fmt::format("\n{}out: {}", source_of(kernels[number], name, sample.dialect),
                                 fmt::join(logs.at(name), " ")));
        compare(kernels[number], logs.at(name), reported_races(run, name, starts[number]));
    }
    EXPECT_GE(agreements_[Verdict::silent], sample.kernels);
    EXPECT_GE(agreements_[Verdict::race], sample.kernels);
}

constexpr Dialect opencl_1_2{.has_atomics = true};
constexpr Dialect c11{.has_atomics = true, .has_c11 = true};

INSTANTIATE_TEST_SUITE_P(Few, MemoryModel,
                         testing::Values(Sample{"Fences", opencl_1_2, 5, 1}, Sample{"C11", c11, 2, 1}),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(
    Many, MemoryModel,
    testing::Values(Sample{"Barriers", {}, 3, 5}, Sample{"Bytes", {.has_bytes = true}, 4, 5},
                    Sample{"Fences", opencl_1_2, 5, 12}, Sample{"C11", c11, 6, 16},
                    Sample{
                        "SubGroups", {.has_atomics = true, .has_c11 = true, .has_sub_groups = true}, 7, 5}),
    testing::PrintToStringParamName());

}  // namespace
}  // namespace clarion::test::litmus
