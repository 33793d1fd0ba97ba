#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <random>

#include "check/kernel/marked_run.hpp"

namespace clarion::test {
namespace {

void expect_numeric_marks(const std::string& file, const std::string& options = "") {
    expect_marked_findings(file, run_checked(runner({"--options", options, file}), {}, {"--numeric"}));
}

TEST(NumericCheck, FindsEachFaultOfIntegersOnItsLine) {
    expect_numeric_marks(kernel_case("arithmetic.cl"));
}

TEST(NumericCheck, FindsWhereEachStoredNanWasMade) {
    expect_numeric_marks(kernel_case("specials.cl"));
}

TEST(NumericCheck, LeavesCorrectArithmeticAsItWas) {
    expect_as_unchecked({kernel_case("quotients.cl")}, {"--numeric"});
}

TEST(NumericCheck, FindsNansThatTheCompilerWasPromisedNotToMeet) {
    const TempDir folder;
    expect_numeric_marks(
        folder.write("a.cl", R"(kernel void k(global float* out, global float4* other, int n) {
        const int i = get_global_id(0);
        const float x = i + n - 67, y = n - 64;
        out[i] = 1 + y / x;                             //! nan 1 made a NaN with 0 / 0
        other[i] = (float4)(1, 1, 1, 3e38f) * (i / 15 + 1);  //! nan 1 made an infinity with 3e+38 * 2 in lane 3
        out[i] = (int)(1 / x);                          //! arithmetic 1 converted inf
    })"),
        "-cl-fast-relaxed-math");
}

TEST(NumericCheck, FollowsDoubles) {
    if (!default_device().has_extension("cl_khr_fp64")) GTEST_SKIP() << "the device has no doubles";
    const TempDir folder;
    expect_numeric_marks(
        folder.write("a.cl", R"(kernel void k(global float* out, global double* other, int n) {
        const int i = get_global_id(0);
        const double wide = i == 3 ? 1e300 : n;
        other[i] = wide * wide;                         //! nan 1 made an infinity with 1e+300 * 1e+300
        out[i] = wide;                                  //! nan 1 by converting 1e+300 to float
        out[i] = convert_float2((double2)(1, wide)).y;  //! nan 1 convert_float2(1e+300) in lane 1
        out[i] = 1;
        out[i] *= wide;                                 //! nan 1 by converting 1e+300 to float
        out[i] = (int)(-2147483634.5 - i);              //! arithmetic 1 converted -2147483649.5
    })"));
}

TEST(NumericCheck, FollowsHalves) {
    if (!default_device().has_extension("cl_khr_fp16")) GTEST_SKIP() << "the device has no halves";
    const TempDir folder;
    expect_numeric_marks(folder.write("a.cl", R"(#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void k(global half* out, global half2* other, int n) {
        const int i = get_global_id(0);
        const half x = i == 3 ? 300 : n;
        out[i] = x * x;                                 //! nan 1 made an infinity with 300 * 300
        other[i] = (half2)(1, x) * x;                   //! nan 1 in lane 1 of its half2
        out[i] = x * 1000.0f;                           //! nan 1 by converting 300000 to half
        out[i] = (uchar)x;                              //! arithmetic 1 converted 300, which no uchar holds
    })"));
}

TEST(NumericCheck, FollowsGenericPointers) {
    const TempDir folder;
    const auto file = folder.write("a.cl", R"(void put(float* place, float value) { *place = value; }
    float get(const float* place) { return *place; }
    kernel void k(global float* out, global float* other, local float* scratch, int n) {
        const int i = get_global_id(0);
        float x = i + n - 67, own;
        put(out + i, 1 / x);                            //! nan 1 1 / 0, and stored what came of it at line 1
        put(&own, 2 / x);
        other[i] = NAN;
        out[i] = get(other + i);
        put(&own, 3 / x);                               //! nan 1 3 / 0
        out[i] = get(&own);
        put(scratch + i, 4 / x);                        //! nan 1 4 / 0, and work-item (12, 0, 0) stored
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = get(scratch + 15 - i);
    })");
    const Words command = runner({"--options", "-cl-std=CL3.0", file});
    if (run_process(command).status != 0) GTEST_SKIP() << "the device has no generic pointers";
    expect_marked_findings(file, run_checked(command, {}, {"--numeric"}));
}

/// Operands that lie near the limits more often than not.
struct RandomOperands {
    explicit RandomOperands(std::mt19937& random) {
        const auto integer = [&] {
            const std::uint64_t power = std::uint64_t{1} << random() % 64;
            return static_cast<std::int64_t>((random() % 2 != 0 ? power : -power) + random() % 3 - 1);
        };
        const auto narrow = [&] {
            const std::uint32_t power = 1U << std::min<std::uint64_t>(random() % 40, 31);
            return static_cast<std::int32_t>((random() % 8 == 0 ? 0 : power) + random() % 3 - 1);
        };
        const auto real = [&] {
            constexpr std::array magnitudes{0.0F,    1.0F,     128.5F, 129.0F,   0x1p31F,
                                            0x1p32F, 0x1p100F, 3e38F,  INFINITY, NAN};
            return magnitudes[random() % magnitudes.size()] * (random() % 2 != 0 ? 1.0F : -1.0F);
        };
        p = integer(), q = integer(), a = narrow(), b = narrow(), x = real(), y = real();
    }

    std::int64_t p, q;
    std::int32_t a, b;
    float x, y;
};

bool is_made(float result, float x, float y) {
    return std::isnan(result) ? !std::isnan(x) && !std::isnan(y)
                              : std::isinf(result) && std::isfinite(x) && std::isfinite(y);
}

TEST(NumericCheck, AgreesWithTheHostOnRandomOperands) {
    using Given = const RandomOperands&;
    static constexpr auto exceeds = [](double exact, double least, double most) {
        return std::isnan(exact) || std::trunc(exact) < least || std::trunc(exact) > most;
    };
    static constexpr auto no_int = [](double exact) { return exceeds(exact, INT32_MIN, INT32_MAX); };
    static std::int64_t unused = 0;
    const std::vector<std::tuple<std::string, const char*, bool (*)(Given)>> lines{
        {"arithmetic", "other[i] = a + b", [](Given o) { return no_int(1.0 * o.a + o.b); }},
        {"arithmetic", "other[i] = a - b", [](Given o) { return no_int(1.0 * o.a - o.b); }},
        {"arithmetic", "other[i] = a * b", [](Given o) { return no_int(1.0 * o.a * o.b); }},
        {"arithmetic", "other[i] = a / (b | 1)", [](Given o) { return no_int(1.0 * o.a / (o.b | 1)); }},
        {"arithmetic", "other[i] = (uint)a % b", [](Given o) { return o.b == 0; }},
        {"arithmetic", "other[i] = p + q", [](Given o) { return __builtin_add_overflow(o.p, o.q, &unused); }},
        {"arithmetic", "other[i] = p * q", [](Given o) { return __builtin_mul_overflow(o.p, o.q, &unused); }},
        {"arithmetic", "other[i] = ((long2)(0, p) * q).y",
         [](Given o) { return __builtin_mul_overflow(o.p, o.q, &unused); }},
        {"arithmetic", "other[i] = mul24(a, 1)", [](Given o) { return exceeds(o.a, -0x800000, 0x7fffff); }},
        {"arithmetic", "other[i] = (int)x", [](Given o) { return no_int(o.x); }},
        {"arithmetic", "other[i] = (uint)x", [](Given o) { return exceeds(o.x, 0, UINT32_MAX); }},
        {"arithmetic", "other[i] = (char)x", [](Given o) { return exceeds(o.x, INT8_MIN, INT8_MAX); }},
        {"nan", "out[i] = x + y", [](Given o) { return is_made(o.x + o.y, o.x, o.y); }},
        {"nan", "out[i] = x * y", [](Given o) { return is_made(o.x * o.y, o.x, o.y); }},
        {"nan", "out[i] = sqrt(x)", [](Given o) { return o.x < 0; }}};

    std::mt19937 random(1);
    std::vector<RandomOperands> operands;
    std::vector<std::int32_t> script;
    for (int item = 0; item < 1024; ++item) {
        const auto words = std::bit_cast<std::array<std::int32_t, 8>>(operands.emplace_back(random));
        script.insert(script.end(), words.begin(), words.end());
    }
    std::string source =
        "typedef struct { long p, q; int a, b; float x, y; } Operands;\n"
        "kernel void k(global float* out, global long* other, global Operands* script) {\n"
        "    const Operands o = script[get_global_id(0)];\n"
        "    const long p = o.p, q = o.q; const int a = o.a, b = o.b; const float x = o.x, y = o.y;\n"
        "    const int i = get_local_id(0);\n";
    for (const auto& [kind, statement, is_faulty] : lines) {
        const auto count = std::ranges::count_if(operands, is_faulty);
        ASSERT_GT(count, 0) << statement;
        const auto first = std::ranges::find_if(operands, is_faulty) - operands.begin();
        source += fmt::format("{};  //! {} {} work-item ({}, 0, 0)\n", statement, kind, count, first);
    }
    const TempDir folder;
    const auto file = folder.write("a.cl", source + "}\n");
    const Words command =
        runner({"--global", "1024", "--script", fmt::to_string(fmt::join(script, ",")), file});
    expect_marked_findings(file, run_checked(command, {}, {"--numeric"}));
}

}  // namespace
}  // namespace clarion::test
