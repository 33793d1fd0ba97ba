#include "cli/common/compiler_log.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

TEST(CompilerLog, KeepsClangsFormWithTheUsersPaths) {
    const cli::PathSpellings spellings{{"source:", "<command line>:"}, {"/home/me/", ""}};
    EXPECT_EQ(cli::log_for_editors("In file included from source:1:\n"
                                   "In file included from /home/me/k.cl:2:\n"
                                   "/home/me/lib/a.h:3:5: error: bad\n  x = /home/me/y;\n    ^\n"
                                   "ptxas info    : Used 8 registers\n",
                                   spellings),
              "In file included from k.cl:2:\nlib/a.h:3:5: error: bad\n  x = /home/me/y;\n    ^\n"
              "ptxas info    : Used 8 registers\n");
}

TEST(CompilerLog, DropsNvidiasRemarkOnItsOwnAttribute) {
    EXPECT_EQ(
        cli::log_for_editors("(): Warning: Function twice is a kernel, so overriding noinline attribute. "
                             "The function may be inlined when called.\nk.cl:1:2: warning: careful\n",
                             {}),
        "k.cl:1:2: warning: careful\n");
}

}  // namespace
}  // namespace clarion::test
