#include "support/system.hpp"
#include "base/files.hpp"
#include "base/store.hpp"
#include "base/system/drivers.hpp"
#include "base/system/libraries.hpp"
#include "base/system/paths.hpp"
#include "base/system/special_files.hpp"
#include "base/system/windows/win32.hpp"
#include "support/process.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

TEST(Windows, TheTestsHaveACodePageThatIsNotUtf8) {
    if (!is_under_wine()) GTEST_SKIP() << "it is the user's choice";
    EXPECT_NE(GetACP(), CP_UTF8) << "the tests of Unicode would prove less";
}

TEST(Windows, TheCacheIsInLocalAppData) {
    for (const char* name : {"CLARION_CACHE_DIR", "CLARION_NO_CACHE"}) set_variable(name, "");
    const std::string folder = R"(C:\Users\Юля 林\)" + std::string(300, 'x');
    set_variable("LOCALAPPDATA", folder);
    EXPECT_EQ(base::text_of(base::Store::from_environment().value().folder()), folder + R"(\clarion)");
}

TEST(Windows, QueuedWorkIsFinishedAtExit) {
    const Outcome outcome = run_process({built_program("windows_exits"), "return"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, testing::ContainsRegex("finished\\s+finished"));
}

TEST(Windows, ExitProcessDoesNotWaitForThreadsThatItKilled) {
    EXPECT_EQ(run_process({built_program("windows_exits"), "ExitProcess"}).status, 7);
}

TEST(Windows, ACrashInAnyThreadIsExplained) {
    const Outcome outcome = run_process({built_program("windows_exits"), "crash"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, testing::StartsWith("explained"));
}

TEST(Windows, ABrokenDriverInTheRegistryIsNamed) {
    // For this process alone, a key of its own stands in for the machine's.
    const std::wstring name = L"Software\\ClarionTest" + std::to_wstring(GetCurrentProcessId());
    const auto create = [](HKEY parent, const wchar_t* child) {
        HKEY key = nullptr;
        RegCreateKeyExW(parent, child, 0, nullptr, REG_OPTION_VOLATILE, KEY_ALL_ACCESS, nullptr, &key,
                        nullptr);
        return key;
    };
    HKEY machine = create(HKEY_CURRENT_USER, name.c_str());
    HKEY vendors = create(machine, L"SOFTWARE\\Khronos\\OpenCL\\Vendors");
    for (const auto& [library, is_off] :
         {std::pair<const wchar_t*, DWORD>{L"C:\\нет.dll", 0}, {L"C:\\off.dll", 1}, {L"kernel32.dll", 0}})
        RegSetValueExW(vendors, library, 0, REG_DWORD, reinterpret_cast<const BYTE*>(&is_off), sizeof is_off);
    ASSERT_EQ(RegOverridePredefKey(HKEY_LOCAL_MACHINE, machine), ERROR_SUCCESS);

    const auto broken = mentions("C:\\нет.dll", "Khronos", "fails to load");
    EXPECT_THAT(base::find_driver_problems(true), ElementsAre(broken));
    EXPECT_THAT(base::find_driver_problems(false),
                testing::UnorderedElementsAre(broken, mentions("kernel32.dll", "offers no platform")));
    RegOverridePredefKey(HKEY_LOCAL_MACHINE, nullptr);
    RegDeleteTreeW(HKEY_CURRENT_USER, name.c_str());
}

TEST(Windows, ALibraryGivesItsSymbolOrTheReason) {
    std::string reason;
    EXPECT_EQ(
        reinterpret_cast<DWORD (*)()>(base::load_symbol("kernel32.dll", "GetCurrentProcessId", reason))(),
        GetCurrentProcessId());
    EXPECT_EQ(base::load_symbol("clarion-no-such.dll", "x", reason), nullptr);
    EXPECT_NE(reason, "");
}

TEST(Windows, AScratchFileIsReadByNameAndThenGone) {
    fs::path path;
    {
        const base::ScratchFile file;
        path = file.path;
        std::fputs("a\n\x1a", file.stream.get());
        std::fflush(file.stream.get());
        EXPECT_EQ(base::read_file(path, 10), "a\n\x1a");
    }
    EXPECT_FALSE(fs::exists(path));
}

TEST(Windows, OnlyARegularFileIsOpenedBeneathAFolder) {
    using Fault = base::FileBeneath::Fault;
    const TempDir folder;
    folder.write("data/file", "a\r\n");
    const base::FileBeneath file(folder.path(), "data/file");
    ASSERT_EQ(file.fault, Fault::none);
    EXPECT_EQ(file.size, 3);
    EXPECT_EQ(std::fgetc(file.stream.get()), 'a');
    EXPECT_EQ(std::fgetc(file.stream.get()), '\r');
    EXPECT_EQ(base::FileBeneath(folder.path(), "data").fault, Fault::not_regular);
    EXPECT_EQ(base::FileBeneath(folder.path(), "none/file").fault, Fault::see_errno);
}

}  // namespace
}  // namespace clarion::test
