#include <clarion/context.hpp>

#include <random>

#include "base/checksum.hpp"
#include "runtime/program/program_file.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

using Space = Parameter::Space;

constexpr auto answer_source = "kernel void answer(global int* x) { *x = 42; }";

TEST(Binary, RunsInAnotherContext) {
    const TempDir folder;
    Context().build(answer_source).save(folder / "answer.bin");
    const Context other = Context::isolated(default_device());
    const auto answer = other.allocate<int>(1);
    other.load_file(folder / "answer.bin").kernel("answer")(Range{1}, answer);
    EXPECT_EQ(answer.download()[0], 42);
    EXPECT_EQ(other.setup_counts().programs_compiled, 0);
}

TEST(Binary, DamageNeverReachesTheDriver) {
    const Context context;
    const std::vector<std::byte> good = context.build(answer_source).binary();
    std::mt19937 random(1);
    for (std::size_t trial = 0; trial < 100; ++trial) {
        const std::size_t place = trial < 40 ? trial : random() % good.size();
        std::vector<std::byte> flipped = good;
        flipped[place] ^= std::byte{1} << (random() % 8);
        const char* cause = place < 8 ? "not a Clarion binary" : "damaged";
        EXPECT_THAT(message_of([&] { return context.load(flipped); }), mentions(cause));
        EXPECT_THAT(message_of([&] { return context.load(std::span(good).first(place)); }), mentions(cause));
    }
}

TEST(Binary, ForAnotherDriverIsRefusedWithBothNames) {
    EXPECT_THAT(message_of([] { return Context().load_file(case_file("binary/version1.bin")); }),
                mentions("version1.bin", "built for: Abacus", default_device().name));
}

// The file is never regenerated: it stands for what users have stored.
TEST(Binary, FormatVersion1Opens) {
    const detail::ProgramFile expected{
        .target = "Abacus",
        .log = "a warning",
        .signatures = {{"scale",
                        {{"x", "real*", Space::global, true, {Scalar::float32, 4}},
                         {"tile", "int4*", Space::local, false, {Scalar::int32, 16}},
                         {"n", "ulong", Space::value, false, {Scalar::uint64, 8}}}}},
        .code = std::string("\0\1code", 6)};
    EXPECT_EQ(detail::decode(read_text(case_file("binary/version1.bin")), ""), expected);
}

TEST(Binary, FromALaterReleaseSaysSo) {
    std::string bytes = read_text(case_file("binary/version1.bin"));
    bytes[8] = 99;
    bytes.resize(bytes.size() - 8);
    const std::uint64_t sum = base::checksum(bytes);
    for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(sum >> shift);
    EXPECT_THAT(message_of([&] { return detail::decode(bytes, ""); }), mentions("version 99", "upgrade"));
}

}  // namespace
}  // namespace clarion::test
