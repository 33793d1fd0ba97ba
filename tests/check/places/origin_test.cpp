#include <gmock/gmock.h>

#include <random>

#include "channel/source_text.hpp"
#include "report/origins.hpp"
#include "support/support.hpp"

namespace clarion::test::places {
namespace {

constexpr const char* scale_kernel = "kernel void scale(global float* x) {\n  x[get_global_id(0)] *= 2;\n}\n";

/// "FILE:LINE" for the line of `text` that multiplies, where the first of `files` gave that to OpenCL.
std::string origin_among(const std::vector<std::pair<std::string, std::string>>& files,
                         const std::string& text = scale_kernel) {
    const TempDir folder;
    for (const auto& [name, contents] : files) folder.write(name, contents);
    const channel::SourceLine line = channel::SourceText(text, {}).line_at(text.find("*="));
    report::Report report{.findings = {{.finding = {.line = line}}}};
    report.sources[line.source] = {
        {text, {"given", {{.file = files.front().first, .line = 1}}}, canonical(folder.path())}};
    add_origins(report);
    const channel::SourceLine& found = report.findings.front().finding.line;
    if (found.origin_line == 0) return "none";
    return relative(found.origin_file, folder.path()).string() + ':' + std::to_string(found.origin_line);
}

constexpr const char* c_literal = R"(/* a " and
a ' */ char c = '"'; int n = 1'000;
const char* s = "kernel void scale(global float* x) {\n"  // "remark"
                "  x[get_global_id(0)] "
                "*= 2;\n}\n";
)";

TEST(Origin, IsALiteralOfCOrCpp) {
    EXPECT_EQ(origin_among({{"a.c", c_literal}}), "a.c:4");
    EXPECT_EQ(origin_among({{"a.cpp", std::string("\n\nauto s = R\"cl(\n") + scale_kernel + ")cl\";"}}),
              "a.cpp:5");
    EXPECT_EQ(
        origin_among(
            {{"a.c", "s = \"kernel void scale(global float* x) {\\n\\\n x[get_global_id(0)] *= 2;\\n}\";"}}),
        "a.c:2");
    EXPECT_EQ(origin_among(
                  {{"a.c",
                    "{\"kernel void scale(global float* x) {\",\n\n\"x[get_global_id(0)] *= 2;\",\n\"}\"}"}}),
              "a.c:3");
}

TEST(Origin, IsALiteralOfPythonHoweverItWasIndented) {
    const std::string script =
        "# it's\nbuild(dedent('''\n    kernel void scale(global float* x) {\n"
        "      x[get_global_id(0)] *= 2;\n    }'''))";
    EXPECT_EQ(origin_among({{"a.py", script}}), "a.py:4");
    EXPECT_EQ(origin_among({{"a.py", "import kernels"}, {"kernels.py", script}}), "kernels.py:4");
}

TEST(Origin, IsAFileThatIsNamedOrNearby) {
    EXPECT_EQ(origin_among({{"a.c", "main"}, {"k.cl", scale_kernel}}), "k.cl:2");
    EXPECT_EQ(
        origin_among({{"a.c", R"(load("cl/k.txt"))"}, {"cl/k.txt", scale_kernel}, {"copy.cl", scale_kernel}}),
        "cl/k.txt:2");
    EXPECT_EQ(origin_among({{"a.py", "join('cl', name)"}, {"cl/k.cl", scale_kernel}}), "cl/k.cl:2");
    EXPECT_EQ(origin_among({{"a.c", "main"}, {"k.cl", scale_kernel}},
                           std::string("#define N 4\n\n") + scale_kernel + "int end;"),
              "k.cl:2");
}

TEST(Origin, IsNotGuessed) {
    const std::string kernel = scale_kernel;
    EXPECT_EQ(origin_among({{"a.c", "main"}, {"old.cl", kernel + "void since_removed() {}"}}), "none");
    EXPECT_EQ(origin_among({{"a.c", "main"}, {"one.cl", kernel}, {"two.cl", kernel}}), "none");
    EXPECT_EQ(origin_among({{"a.c", std::string(c_literal) + c_literal}}), "none");
    EXPECT_EQ(origin_among({{"a.c", "/*\n" + kernel + "*/"}}), "none");
    EXPECT_EQ(origin_among({{"a.c", R"(puts("x[get_global_id(0)] *= 2;");)"}}), "none");
    EXPECT_EQ(origin_among({{"a.c", "main"}, {"big.cl", kernel + std::string(2 << 20, ' ')}}), "none");
}

TEST(SourceText, AgreesWithCountingEachStringAlone) {
    std::mt19937 random(16);
    for (int round = 0; round < 300; ++round) {
        std::string text;
        std::vector<std::size_t> starts;
        std::map<std::size_t, std::pair<std::size_t, int>> places;
        for (std::size_t string = 1, count = 1 + random() % 5; string <= count; ++string) {
            starts.push_back(text.size());
            int line = 1;
            for (auto left = random() % 12; left > 0; --left) {
                if (random() % 3 == 0) {
                    text += random() % 2 == 0 ? "\n" : "\r\n";
                    ++line;
                } else {
                    places[text.size()] = {string, line};
                    text += 'x';
                }
            }
        }
        const channel::SourceText source(text, starts);
        for (const auto& [offset, place] : places) {
            const channel::SourceLine line = source.line_at(offset);
            ASSERT_EQ(line.file, starts.size() > 1 ? "<string " + std::to_string(place.first) + ">" : "");
            ASSERT_EQ(line.number, place.second);
            const std::string before = text.substr(0, offset);
            ASSERT_EQ(
                source.line_at(1 + std::ranges::count(before, '\n'), offset - before.rfind('\n')).offset,
                line.offset);
        }
    }
}

}  // namespace
}  // namespace clarion::test::places
