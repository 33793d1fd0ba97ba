// Guards leave a loop whose first and last access are inside, so a wrong judgement would lose a finding.

#include <fmt/format.h>

#include <random>

#include "check/kernel/marked_run.hpp"

namespace clarion::test {
namespace {

/// A loop that reads `in`, of 64 ints, and the index of each of its reads as the host works it out.
struct SweepCase {
    std::string text;
    std::vector<std::int64_t> indices;
};

/// `zero` comes from memory, so that no proof can take a guard out.
SweepCase random_sweep(std::minstd_rand& random) {
    const auto between = [&](int low, int high) {
        return low + static_cast<int>(random() % (high - low + 1));
    };
    const int first = between(-3, 4);
    const int end = first + between(0, 9);
    const int step = between(1, 3);
    const int slope = between(-4, 4);
    const bool is_strict = between(0, 1) == 0;
    std::vector<std::int64_t> counters;
    for (int i = first; is_strict ? i < end : i <= end; i += step) counters.push_back(i);
    // One end of the sweep lies on the buffer's edge, or next to it.
    const std::int64_t pivot = counters.empty() || between(0, 1) == 0 ? first : counters.back();
    const std::int64_t base = between(0, 1) * 64 - between(0, 1) - slope * pivot;

    const std::string head =
        fmt::format("i = zero + {}; i {} {}; i += {}", first, is_strict ? "<" : "<=", end, step);
    const std::array forms{fmt::format("for (int {}) sum += in[{} + i * {}];", head, base, slope),
                           fmt::format("for (long {}) sum += *(in + {} - {} * i);", head, base, -slope),
                           fmt::format("p = in + zero + {}; for (int {}, p += {}) sum += *p;",
                                       base + slope * std::int64_t{first}, head, slope * step),
                           fmt::format("j = zero + {}; for (int {}, j -= {}) sum += in[j];",
                                       base + slope * std::int64_t{first}, head, -slope * step)};
    SweepCase made{forms.at(random() % forms.size()), {}};
    for (const std::int64_t counter : counters) made.indices.push_back(base + slope * counter);
    return made;
}

/// The first and the last index of each are inside, or seem to be.
std::vector<SweepCase> deceptive_sweeps() {
    return {{"for (uint i = zero; i < 5; ++i) sum += in[i * 0x40000000u];",
             {0, 1L << 30U, 2L << 30U, 3L << 30U, 0}},
            {"for (int i = zero; i < 9; ++i) sum += in[(uchar)(i * 32)];",
             {0, 32, 64, 96, 128, 160, 192, 224, 0}},
            {"for (int i = zero; i < 3; ++i) sum += in[i * (2 - i) * 70];", {0, 70, 0}},
            {"j = zero; for (int i = 0; i < 3; ++i) { sum += in[j + i]; j += 40; }", {0, 41, 82}},
            {"j = zero; for (int i = 0; i < 3; ++i) { sum += in[j]; *alias += 40; }", {0, 40, 80}},
            {"for (int i = zero; i < 2; ++i) { i += 64; sum += in[i]; }", {64}},
            {"end = 2; for (int i = zero + 1; i < end; ++i) { sum += in[i * 40]; end = 3; }", {40, 80}},
            {"for (int i = zero; i < 4; ++i, ++i) { const int zero = 64; sum += in[zero]; }", {64, 64}},
            {"for (int i = zero; i < 99; ++i) { if (i == 64) break; sum += in[i]; }", {}},
            {"for (int i = zero - 2; i < 70; ++i) if (i >= 0 && i < 64) sum += in[i]; else continue;", {}}};
}

TEST(Sweep, LosesNoBadReadAndAddsNone) {
    std::vector<SweepCase> cases = deceptive_sweeps();
    std::minstd_rand random(1);
    while (cases.size() < 34) cases.push_back(random_sweep(random));
    std::string source =
        "kernel void k(global int* out, global const int* in) {\nconst int zero = in[0] >> 30; int sum = 0, "
        "end;\n";
    for (const SweepCase& each : cases) {
        const auto bad =
            std::ranges::count_if(each.indices, [](std::int64_t index) { return index < 0 || index >= 64; });
        const bool has_alias = each.text.find("alias") != std::string::npos;
        source += fmt::format("{{ global const int* p; int j{}; {} }}{}\n", has_alias ? ", *alias = &j" : "",
                              each.text, bad == 0 ? "" : fmt::format("  //! out-of-bounds {} of 'in'", bad));
    }
    const TempDir folder;
    const std::string file = folder.write("a.cl", source + "out[0] = sum; }\n");
    // Guards stay in their loops on what is known to be PoCL's CPU.
    const Words as_gpu{"OPENCL_LAYERS=" + built_program("libgpu_layer.so")};
    expect_marked_findings(file, run_checked(runner({"--global", "1", file}), as_gpu));
}

}  // namespace
}  // namespace clarion::test
