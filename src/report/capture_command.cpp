#include "report/capture_command.hpp"

#include <fmt/core.h>

#include "base/shell_word.hpp"

namespace clarion::report {

std::string capture_command(const std::string& kernel, std::uint64_t launch,
                            std::span<const std::string> program) {
    if (launch == 0 || program.empty()) return {};
    std::string command = fmt::format("clarion capture -o {} --kernel {} --launches {} --",
                                      base::shell_word(fmt::format("{:.200}-{}", kernel, launch)),
                                      base::shell_word(kernel), launch);
    for (const std::string& word : program) command.append(" ").append(base::shell_word(word));
    return command;
}

}  // namespace clarion::report
