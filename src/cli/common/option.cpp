#include "cli/common/option.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "io/table/cell.hpp"
#include "io/table/text.hpp"

namespace clarion::cli {

Option flag(std::string names, std::string help, bool& target) {
    return {std::move(names), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option file_option(std::string names, std::string help, Reader read, bool required) {
    return {std::move(names), "FILE", std::move(help), std::move(read), required, false, Option::Kind::file};
}

Option folder_option(std::string names, std::string help, Reader read) {
    return {std::move(names), "FOLDER", std::move(help), std::move(read), false, false, Option::Kind::folder};
}

Option program_option(std::vector<std::string>& words) {
    return {.names = "program",
            .value = "PROGRAM [ARG...]",
            .help = "The program to run, after --",
            .read = [&words](const std::string& word) { words.push_back(word); },
            .kind = Option::Kind::argument,
            .takes_the_rest = true};
}

Option repeatable(Option option) {
    option.repeated = true;
    return option;
}

bool is_identifier(std::string_view text) {
    const auto may_follow = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    return !text.empty() && !io::is_digit(text.front()) && std::ranges::all_of(text, may_follow);
}

void ChoiceReader::operator()(const std::string& text) const {
    const auto found = std::ranges::find(words, text);
    if (found == words.end()) reject(fmt::to_string(fmt::join(words, " or ")), text);
    choose(found - words.begin());
}

void reject(std::string_view expected, std::string_view text) {
    throw UsageError(fmt::format("expected {}, but got '{}'", expected, text));
}

double to_number(std::string_view text) {
    const std::optional<double> number = io::parse_number(text);
    if (!number) reject("a number such as 2.5", text);
    return *number;
}

long long to_integer(std::string_view text, long long least, long long most) {
    const auto number = base::whole_text_as<long long>(text);
    if (!number || *number < least || *number > most)
        reject(fmt::format("a whole number from {} to {}", least, most), text);
    return *number;
}

Reader number_into(double& target, double least, double most) {
    return [&target, least, most](const std::string& text) {
        target = to_number(text);
        if (target < least || target > most) reject(fmt::format("a number from {} to {}", least, most), text);
    };
}

}  // namespace clarion::cli
