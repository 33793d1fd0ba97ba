// What the rewriter makes of golden/NAME.cl under the flags in its first line must be golden/NAME.FLAGS.txt.
// No driver takes part. The target refresh_golden writes those files anew.

#include <fmt/format.h>

#include <fstream>

#include "base/process.hpp"
#include "base/text.hpp"
#include "checks/registry.hpp"
#include "support/process.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

namespace fs = std::filesystem;
using namespace rewrite;

Unit rewritten(const std::string& source, const std::string& flags) {
    const RewriteRequest request{.source = source,
                                 .instrumentation = checks::chosen_by(base::split(flags, "+"))};
    const fs::path rewriter =
        fs::path(built_program("clarion")).parent_path() / CLARION_PARTS_FROM_BIN / "check_rewriter";
    const base::ChildOutput output = base::output_of({{rewriter}}, encode(request));
    Unit unit;
    EXPECT_TRUE(decode(output.out, unit)) << output.err;
    return unit;
}

/// A statement a line, indented by its braces.
std::string laid_out(std::string_view source) {
    std::string text;
    std::string line;
    std::vector<char> open;
    std::size_t depth = 0;
    const auto end_line = [&] {
        if (!base::trim(line).empty()) text += std::string(4 * depth, ' ') + base::trim(line) + '\n';
        line.clear();
        depth = std::ranges::count(open, '{');
    };
    for (const char c : source) {
        if ((c == ')' || c == '}') && !open.empty()) open.pop_back();
        if (c == '}') end_line();
        if (c == '(' || c == '{') open.push_back(c);
        line += c;
        if (c == '{' || c == '\n' || (c == ';' && (open.empty() || open.back() == '{'))) end_line();
    }
    return text;
}

std::string description_of(const Unit& unit) {
    if (!unit.failure.empty()) return "not checked, because " + unit.failure + '\n';
    std::string text = unit.definitions + laid_out(unit.source) + '\n';
    for (std::size_t number = 0; const Site& site : unit.sites) {
        text +=
            base::trim(fmt::format("site {}: line {} {} {} {}", number++, site.line.number,
                                   site.branch.number != 0 ? fmt::format("after line {}", site.branch.number)
                                   : site.writes           ? "writes"
                                                           : "reads",
                                   site.type, site.builtin)) +
            '\n';
    }
    for (std::size_t number = 0; const MemoryObject& object : unit.objects)
        text +=
            fmt::format("object {}: {} {} {}\n", number++, object.space, object.element_type, object.name);
    for (const auto& [kernel, facts] : unit.kernels) {
        for (const auto& [plugin, sites] : facts.noted) {
            for (const Site& site : sites)
                text += fmt::format("{} in {}: line {} {}({})\n", plugin, kernel, site.line.number,
                                    site.builtin, site.constant);
        }
    }
    return text;
}

TEST(Rewriter, GivesTheGoldenText) {
    int compared = 0;
    for (const auto& entry : fs::directory_iterator(source_dir() / "tests/rewrite/golden")) {
        if (entry.path().extension() != ".cl") continue;
        const std::string source = read_text(entry);
        for (const std::string& flags : base::split(source.substr(0, source.find('\n')), "/ ")) {
            const fs::path golden = fs::path(entry).replace_extension(flags + ".txt");
            const std::string text = description_of(rewritten(source, flags));
            if (!base::environment("CLARION_REFRESH_GOLDEN").empty()) std::ofstream(golden) << text;
            EXPECT_EQ(text, read_text(golden)) << golden;
            ++compared;
        }
    }
    EXPECT_GT(compared, 10);
}

}  // namespace
}  // namespace clarion::test
