#include "checks/printf_formats/format.hpp"

#include <gmock/gmock.h>

#include <random>

namespace clarion::checks::printf_formats {

namespace {

using testing::HasSubstr;

const Argument an_int{Argument::Kind::integer, 4, 1, "int"};
const Argument a_long{Argument::Kind::integer, 8, 1, "long"};
const Argument a_double{Argument::Kind::floating, 8, 1, "double"};
const Argument a_pointer{Argument::Kind::pointer, 8, 1, "char*"};
const Argument a_literal{Argument::Kind::string_literal, 8, 1, "char[2]"};
const Argument a_struct{Argument::Kind::other, 4, 1, "pair"};
const Argument a_float4{Argument::Kind::floating, 4, 4, "float4"};

/// Each fits only itself.
const std::vector<std::pair<std::string, Argument>> pairings{
    {"%-08.3i", an_int},
    {"%#lX", a_long},
    {"% .e", a_double},
    {"%2.2v4hlf", a_float4},
    {"%v3hlg", {Argument::Kind::floating, 4, 3, "float3"}},
    {"%v4hf", {Argument::Kind::floating, 2, 4, "half4"}},
    {"%v4lA", {Argument::Kind::floating, 8, 4, "double4"}},
    {"%v4hlu", {Argument::Kind::integer, 4, 4, "uint4"}},
    {"%#v16hhx", {Argument::Kind::integer, 1, 16, "uchar16"}},
    {"%v2hd", {Argument::Kind::integer, 2, 2, "short2"}},
    {"%v8lo", {Argument::Kind::integer, 8, 8, "long8"}}};

std::string fault_of(std::string_view format, const std::vector<Argument>& arguments) {
    return judge(format, arguments).fault;
}

TEST(PrintfFormat, PassesWhatIsLegalOrHarmless) {
    EXPECT_EQ(fault_of("100%% plain\n", {}), "");
    EXPECT_EQ(fault_of("%hhd %hu %c %#d", {an_int, an_int, an_int, an_int}), "");
    EXPECT_EQ(fault_of("%lf %.3s %p %p %lx", {a_double, a_literal, a_pointer, a_literal, a_pointer}), "");
    EXPECT_EQ(fault_of("%d", {an_int, a_struct}), "");
    EXPECT_EQ(fault_of(std::string_view("a\0%d", 4), {}), "");
}

TEST(PrintfFormat, NamesWhatOpenClLacks) {
    const std::vector<std::pair<std::string, std::string>> flaws{
        {"%lld", "modifier 'll'"},   {"%zu", "modifier 'z'"},
        {"%Lf", "modifier 'L'"},     {"%*d", "a '*'"},
        {"%.*f", "a '*'"},           {"%n", "not a conversion"},
        {"50%", "not a conversion"}, {"%\n", "not a conversion"},
        {"%5%", "not a conversion"}, {"%hld", "only for vectors"},
        {"%ls", "does not go"},      {"%hf", "does not go"},
        {"%v4hhf", "does not go"},   {"%v5hld", "2, 3, 4, 8"},
        {"%vhld", "2, 3, 4, 8"},     {"%v4s", "cannot print"},
        {"%v4f", "lacks the length"}};
    for (const auto& [format, words] : flaws)
        EXPECT_THAT(fault_of(format, {an_int}), HasSubstr(words)) << format;
}

TEST(PrintfFormat, KnowsWhichFaultsCouldCrash) {
    EXPECT_TRUE(judge("%s", std::vector{a_pointer}).may_follow_pointer);
    EXPECT_TRUE(judge("%d %s", std::vector{a_float4, a_literal}).may_follow_pointer);
    EXPECT_FALSE(judge("%s", std::vector{a_literal}).may_follow_pointer);
    EXPECT_FALSE(judge("%d", std::vector{a_struct}).may_follow_pointer);
}

TEST(PrintfFormat, FindsTheOneWrongArgumentOfRandomCalls) {
    std::mt19937 random(16);
    for (int turn = 0; turn < 500; ++turn) {
        std::string format;
        std::vector<Argument> arguments;
        for (std::size_t left = 1 + random() % 6; left > 0; --left) {
            const auto& [text, argument] = pairings[random() % pairings.size()];
            format += std::array{"", "%%", "l d", "%%d "}[random() % 4] + text;
            arguments.push_back(argument);
        }
        ASSERT_EQ(fault_of(format, arguments), "") << format;
        ASSERT_THAT(fault_of(format, {arguments.begin(), arguments.end() - 1}), HasSubstr("has no argument"));

        const std::size_t index = random() % arguments.size();
        const Argument& other = pairings[random() % pairings.size()].second;
        if (std::exchange(arguments[index], other).type == other.type) continue;
        ASSERT_THAT(fault_of(format, arguments),
                    testing::EndsWith("argument " + std::to_string(index + 1) + " is " + other.type));
    }
}

}  // namespace

}  // namespace clarion::checks::printf_formats
