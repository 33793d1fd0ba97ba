#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "cli/command_test.hpp"

namespace clarion::test {
namespace {

/// The command in a session of its own, with a pseudo-terminal for its standard error.
class OnTerminal {
public:
    explicit OnTerminal(const Words& arguments) : terminal_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
        if (terminal_ < 0 || unlockpt(terminal_) != 0)
            throw std::runtime_error("there is no pseudo-terminal");
        Words words = Words{"env", "--default-signal", built_program("clarion")} + arguments;
        std::vector<char*> pointers(words.size() + 1);
        std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
        posix_spawnattr_t session;
        posix_spawnattr_init(&session);
        posix_spawnattr_setflags(&session, POSIX_SPAWN_SETSID);
        posix_spawn_file_actions_t files;
        posix_spawn_file_actions_init(&files);
        posix_spawn_file_actions_addopen(&files, STDERR_FILENO, ptsname(terminal_), O_RDWR, 0);
        const int failure = posix_spawnp(&child_, "env", &files, &session, pointers.data(), environ);
        posix_spawn_file_actions_destroy(&files);
        posix_spawnattr_destroy(&session);
        if (failure != 0) throw std::runtime_error("cannot start the command");
    }
    OnTerminal(const OnTerminal&) = delete;
    OnTerminal& operator=(const OnTerminal&) = delete;
    ~OnTerminal() { close(terminal_); }

    /// Returns once the text has appeared, or the command has ended.
    void read_until(std::string_view text) {
        std::array<char, 256> block{};
        while (shown_.find(text) == std::string::npos) {
            const ssize_t count = read(terminal_, block.data(), block.size());
            if (count <= 0) return;
            shown_.append(block.data(), static_cast<std::size_t>(count));
        }
    }

    void press_control_c() const { ASSERT_EQ(write(terminal_, "\x03", 1), 1); }
    void send(int signal) const { kill(child_, signal); }

    Outcome finish() {
        read_until("no such text");
        int status = 0;
        waitpid(child_, &status, 0);
        return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), "", shown_};
    }

private:
    int terminal_;
    pid_t child_ = 0;
    std::string shown_;
};

TEST(IdwOnATerminal, ALongJobShowsProgressAndStopsWithoutATrace) {
    const TempDir inputs;
    std::string many = "x,y,v\n";
    for (int i = 0; i < 100'000; ++i) many += fmt::format("{},{},{}\n", i % 317, i / 317, i % 11);
    const std::string points = inputs.write("points.csv", many);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        const TempDir folder;
        const auto output = folder.write("out.csv", "earlier result");
        OnTerminal command({"idw", points, "--size", "5000x5000", "--method", "direct", "-o", output});
        command.read_until(" left");
        signal == SIGINT ? command.press_control_c() : command.send(signal);
        const Outcome outcome = command.finish();
        EXPECT_EQ(outcome.status, 128 + signal);
        EXPECT_THAT(outcome.err, testing::ContainsRegex(
                                     "\rinterpolating \\[[# ]+\\] [0-9]+%, [0-9].* left.*\r +\r(\\^C)?$"));
        EXPECT_EQ(read_text(output), "earlier result");
        EXPECT_THAT(files_in(folder), testing::ElementsAre("out.csv"));
    }
}

TEST(IdwOnATerminal, NoBarIsLeftBesideAMessage) {
    const TempDir folder;
    const Outcome outcome = OnTerminal({"idw", folder.write("in.csv", "0,0,1\n9,9,2\n"), "--cell", "3",
                                        "--validate", "-o", folder / "out.csv"})
                                .finish();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, testing::ContainsRegex("(^|\r +\r|\n)clarion: validated[^\r]*\r\n$"));
}

}  // namespace
}  // namespace clarion::test
