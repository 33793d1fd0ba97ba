#include "cli/common/launch_options.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/system/signals.hpp"
#include "base/system/terminal.hpp"
#include "base/text.hpp"
#include "cli/common/output_file.hpp"

namespace clarion::cli {

std::vector<Option> LaunchOptions::options() {
    std::vector<Option> all{
        {"--repeat", "N", "Time N launches after a first one, each on the same input",
         [this](const std::string& text) { repeats = to_integer(text, 1, 10'000'000); }},
        {"--atol", "E", "Allow an absolute error (default: 0)", number_into(tolerance_.absolute, 0, 1e300)},
        {"--rtol", "E", "Or this share of the expected value (default: 0)",
         number_into(tolerance_.relative, 0, 1e300)},
        {"--ulps", "N", "Or so many steps of the result's type (default: 0)",
         [this](const std::string& text) { tolerance_.ulps = to_integer(text, 0, 1LL << 48U); }},
    };
    for (const auto& group : {tuning.options(), tools->options()})
        all.insert(all.end(), group.begin(), group.end());
    return all;
}

void LaunchOptions::check() {
    tuning.check_options();
    tools->check(tuning.is_wanted());
}

bool LaunchOptions::is_watched() const {
    return tools->counts_lines() || tools->is_under_checker();
}

void LaunchOptions::apply_to(replay::LaunchSpec& spec) const {
    spec.tolerance = tolerance_;
    spec.has_margins = !tools->is_under_checker();
}

void explain_crashes(std::string_view subject) {
    static std::string& message = *new std::string;  // A crash may come after the destructors.
    message = fmt::format("clarion: {} crashed, most likely on an access out of bounds; {} to find it\n",
                          subject, check_advice());
    base::call_when_crashed([] {
        remove_staged_outputs();
        base::write_error(message);
    });
}

std::string statistics_of(const std::vector<Milliseconds>& times) {
    const auto count = static_cast<double>(times.size());
    double mean = 0;
    double squares = 0;
    for (const Milliseconds time : times) mean += time.count() / count;
    for (const Milliseconds time : times) squares += std::pow(time.count() - mean, 2);
    return fmt::format("{}, ms: median {:.4f}, min {:.4f}, max {:.4f}, mean {:.4f}, deviation {:.4f}",
                       base::count_of(times.size(), "run"), replay::median_of(times).count(),
                       std::ranges::min(times).count(), std::ranges::max(times).count(), mean,
                       std::sqrt(squares / std::max(count - 1, 1.0)));
}

std::string in_command_terms(std::string message) {
    for (const auto& [phrase, flag] :
         {std::pair<std::string_view, std::string_view>{"rounded_up_to()", "--round-up"},
          {"use the checker", check_advice()},
          {"another type, name that", "another type, give that to --as"},
          {"expectation: ", "--expect: "}}) {
        if (const std::size_t at = message.find(phrase); at != std::string::npos)
            message.replace(at, phrase.size(), flag);
    }
    return message;
}

}  // namespace clarion::cli
