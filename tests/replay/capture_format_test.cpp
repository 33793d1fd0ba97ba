#include <fmt/core.h>

#include <random>

#include "captured/blake2b.hpp"
#include "captured/directives.hpp"
#include "captured/folder.hpp"
#include "captured/gather.hpp"
#include "captured/writer.hpp"
#include "support/process.hpp"
#include "support/support.hpp"

namespace clarion::captured {

namespace {

using test::mentions;
using test::message_of;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;

const std::filesystem::path version1 = test::case_file("capture/version1");

std::string flattened(const GatheredUnit& gathered) {
    std::vector<SourceText> files;
    files.reserve(gathered.texts.size());
    for (const SourceFile& file : gathered.unit.files)
        files.push_back({file.name, gathered.texts[files.size()], file.includes});
    return flatten(files);
}

/// The words that the C preprocessor leaves.
std::vector<std::string> preprocessed(const std::filesystem::path& file) {
    const test::Outcome outcome = test::run_process({"cpp", "-P", "-w", "-trigraphs", file});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return base::split(outcome.out, " \r\n");
}

TEST(CaptureFormat, HashesAsB2sumDoes) {
    const test::TempDir folder;
    for (const std::size_t size : {0, 1, 128, 129, 1000}) {
        std::string bytes;
        while (bytes.size() < size) bytes += static_cast<char>(bytes.size() * 7);
        Blake2b hash;
        hash.add(bytes.substr(0, size / 3));
        hash.add(bytes.substr(size / 3));
        EXPECT_THAT(test::run_process({"b2sum", "-l", "128", folder.write("file", bytes)}).out,
                    testing::StartsWith(hash.finish()));
    }
}

TEST(CaptureFormat, WritesWhatItReadFromVersion1) {
    const Folder stored(version1);
    const test::TempDir copy;
    for (const Launch& launch : stored.manifest().launches) {
        for (const auto& files : stored.sources(stored.manifest().programs[launch.program])) {
            for (const SourceText& file : files) store_source(copy.path(), file.text);
        }
        for (const Storage& storage : launch.storages) {
            for (const Hash& hash : {storage.before, storage.after})
                EXPECT_EQ(store_contents(copy.path(), stored.contents(hash, storage.size).bytes).hash, hash);
        }
    }
    const std::vector<std::byte> unnamed(3);
    EXPECT_EQ(store_contents(copy.path(), unnamed).new_bytes, 131);
    EXPECT_EQ(store_contents(copy.path(), unnamed).new_bytes, 0);
    finish(copy.path(), stored.manifest());
    EXPECT_TRUE(Folder(copy.path()).manifest() == stored.manifest());
    EXPECT_FALSE(exists(copy / "data" / (hash_of_contents(unnamed) + ".npy")));
}

TEST(CaptureFormat, NamesTheFaultInAManifest) {
    const std::string json = test::read_text(version1 / "manifest.json");
    const auto fault_with = [&](const std::string& old_text, const std::string& new_text) {
        return message_of([&] {
            return parse_manifest(std::string(json).replace(json.find(old_text), old_text.size(), new_text));
        });
    };
    EXPECT_THAT(fault_with(R"("version": 1)", R"("version": 2)"), mentions("version 2", "upgrade"));
    EXPECT_THAT(fault_with(R"("offset": 1024)", R"("offset": 1025)"),
                mentions("launches[0].arguments[0].size", "1023"));
    EXPECT_THAT(fault_with(R"("storage": 0)", R"("storage": -1)"),
                mentions("launches[0].arguments[0].storage"));
    EXPECT_THAT(fault_with(R"("program": 1)", R"("program": 2)"), mentions("launches[4].program", "0 to 1"));
    EXPECT_THAT(fault_with("CL_RGBA", "CL_R"), mentions("launches[3].arguments[0]", "fill its storage"));
    EXPECT_THAT(fault_with(Folder(version1).manifest().launches[0].storages[0].before,
                           "../../../../../../../../../../ab"),
                mentions("before", "hexadecimal"));
    EXPECT_THAT(fault_with(R"("BIAS": "3")", R"("BIAS": "3\n#include <a>")"),
                mentions("macros.BIAS", "one line"));
    for (const char* option :
         {"-I..", "-include", "@file", "-w -Ia", "-Wp,-MD,a", "-cl-x=/a", R"(-DA=\"1 -Ia\")"})
        EXPECT_THAT(fault_with("-cl-mad-enable", option), mentions("options[0]", "names no file"));
    EXPECT_THAT(message_of([] { return parse_manifest(std::string(1U << 20U, '[')); }), mentions("nested"));
}

TEST(CaptureFormat, GathersHeadersWithoutTheirFolders) {
    const test::TempDir folder;
    folder.write("lib/a.h", "#include \"../b.h\"\n#include <absent.h>\n");
    folder.write("b.h", "b");
    folder.write("c.h", "c");
    const GatheredUnit gathered = gather_unit(
        "#include <lib/a.h>\n#include NAMED\n#include \"given.h\"\n// #include <c.h>\n",
        fmt::format(R"(-I {} -D N=4 -DM -DNAMED=\"b.h\" -DGONE -UGONE -s a.cl -w)", folder.path().string()),
        {{"given.h", "given"}});
    EXPECT_THAT(gathered.texts, ElementsAre(testing::_, HasSubstr("absent"), "b", "given"));
    EXPECT_THAT(gathered.unit.files[0].includes,
                ElementsAre(Pair("\"given.h\"", 3), Pair("<lib/a.h>", 1), Pair("NAMED", 2)));
    EXPECT_THAT(gathered.unit.macros, ElementsAre(Pair("M", "1"), Pair("N", "4")));
    EXPECT_THAT(gathered.unit.options, ElementsAre(R"(-DNAMED=\"b.h\")", "-w"));
    EXPECT_THAT(to_json({.programs = {{{gathered.unit}}}}), Not(HasSubstr(folder.path().string())));
    EXPECT_THAT(message_of([] { return gather_unit("", "-include a.h"); }), mentions("'-include'"));
    EXPECT_THAT(message_of([] { return gather_unit("#define A <a>\n#define A <b>\n#include A", ""); }),
                mentions("not clear", "#include A"));
    const std::string skipped = "#ifdef HOST\n#include <host.h>\n#endif\n";
    EXPECT_THAT(gather_unit(skipped, "").texts, ElementsAre(skipped));
    EXPECT_THAT(message_of([&] { return gather_unit(skipped + "#include <drivers.h>", ""); }),
                mentions("<drivers.h>", "no folder"));
}

/// Header `own` of `count`. One without a guard includes only later ones, so that the whole ends.
std::string random_header(std::mt19937& random, unsigned own, unsigned count) {
    const auto guard = random() % 3;
    std::string text = fmt::format("// {}\n", own);  // GCC takes equal files for one.
    if (guard == 0) text += "#pragma once\n";
    if (guard == 1) text += fmt::format("#ifndef GUARD{0}\n#define GUARD{0}\n", own);
    for (int piece = 0; piece < 4; ++piece) {
        const auto other = own + random() % (count - own);
        const std::string include = other == own && guard == 2 ? "" : fmt::format("\"{}.h\"", other);
        const std::string line = include.empty() ? "" : "#include " + include;
        const std::array pieces{
            fmt::format("{}\n", line),
            fmt::format("#if {}\n{}\n#else\nelse __LINE__\n#endif\n", random() % 2, line),
            fmt::format("/*\n{} */ after __LINE__\n", line),
            fmt::format("/* a */ {} // b\r\n", include.empty() ? "" : "%: inc\\\nlude /* c\n */ " + include),
            fmt::format("#if __has_include(\"{}.h\")\nthere\n#endif\n", random() % (2 * count)),
            fmt::format("\"/*\" word{} __LINE__\n", own)};
        text += pieces.at(random() % pieces.size());
    }
    return text + (guard == 1 ? "__LINE__\n#endif" : "__LINE__");
}

TEST(CaptureFormat, FlattensAsThePreprocessorIncludes) {
    constexpr unsigned headers = 5;
    const test::TempDir folder;
    std::mt19937 random(1);
    for (int trial = 0; trial < 15; ++trial) {
        std::string source;
        for (unsigned own = 0; own < headers; ++own) {
            folder.write(fmt::format("{}.h", own), random_header(random, own, headers));
            source += fmt::format("#include \"{}.h\"\n", random() % headers);
        }
        const std::string flat = flattened(gather_unit(source, "-I" + folder.path().string()));
        EXPECT_EQ(preprocessed(folder.write("alone/flat.c", flat)),
                  preprocessed(folder.write("main.c", source)))
            << flat;
    }
}

TEST(CaptureFormat, FlattensManyGuardedHeadersOnceEach) {
    std::vector<SourceText> files(60);
    for (std::size_t own = 0; own < files.size(); ++own) {
        files[own].text = fmt::format("#ifndef G{0}\n#define G{0}\n", own);
        for (std::size_t other = 0; other < files.size(); ++other) {
            files[own].text += fmt::format("#include <{}>\n", other);
            files[own].includes[fmt::format("<{}>", other)] = other;
        }
        files[own].text += "#endif\n";
    }
    EXPECT_LT(flatten(files).size(), 100'000);
}

TEST(CaptureFormat, LetsNoProbeSeeTheDisk) {
    const test::TempDir folder;
    const std::string flat =
        flatten({{"", "#define NAME \"there.h\"\n#if __has_include(NAME)\nseen\n#endif\nend"}});
    folder.write("there.h", "");
    EXPECT_THAT(preprocessed(folder.write("flat.c", flat)), ElementsAre("end"));
}

TEST(CaptureFormat, DefusesDirectivesThatOnlySomeCompilersSee) {
    for (const std::string before :
         {"/*\n", "R\"(\n)\"\n", "// ?\?/\n", "/* */\xc2\xa0", "/*\r\\u00a0", "a /* b */ "}) {
        for (const std::string directive :
             {"#include <a>", "#/**/import <a>", "# 1 \"a\"", "#/*\n*/embed <a>"})
            EXPECT_THAT(without_file_directives(before + directive), Not(HasSubstr("#")))
                << before << directive;
    }
    const std::string harmless = "#define S(line) \\\n #line\n#pragma unroll\nputs(\"#include <a>\");\n";
    EXPECT_EQ(without_file_directives(harmless), harmless);
}

}  // namespace

}  // namespace clarion::captured
