#include "cli/run/argument_word.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/system/paths.hpp"
#include "base/text.hpp"
#include "cli/common/option.hpp"
#include "io/image/image_format.hpp"

namespace clarion::cli {

namespace {

std::optional<PlainNumber> plain_number(std::string_view text) {
    using base::whole_text_as;
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    if (text.starts_with("0x") || text.starts_with("0X"))
        return whole_text_as<std::uint64_t>(text.substr(2), 16);
    if (const auto number = whole_text_as<std::int64_t>(text)) return *number;
    if (const auto number = whole_text_as<std::uint64_t>(text)) return *number;
    if (const auto number = whole_text_as<double>(text)) return *number;
    if (text.ends_with('f')) return whole_text_as<double>(text.substr(0, text.size() - 1));
    return std::nullopt;
}

/// Empty unless every part is a number.
std::vector<PlainNumber> plain_numbers(const std::string& text) {
    std::vector<PlainNumber> numbers;
    for (const std::string& part : base::fields(text, ',')) {
        const auto number = plain_number(part);
        if (!number) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

bool file_exists(const std::filesystem::path& name) {
    std::error_code ignored;
    return std::filesystem::exists(name, ignored);
}

/// A shell expands a tilde only at the start of a word.
std::filesystem::path with_home(const std::string& name) {
    const std::filesystem::path home = base::home_folder();
    return base::path_from(!home.empty() && name.starts_with("~/") ? home.string() + name.substr(1) : name);
}

/// Splits at the first colon that follows a whole file name, so that names may hold colons.
template <class IsName>
std::pair<std::string, std::string> split_after_file(const std::string& text, const IsName& is_name) {
    for (std::size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
        if (is_name(text.substr(0, colon))) return {text.substr(0, colon), text.substr(colon + 1)};
    }
    return {text, ""};
}

bool is_destination(const std::string& name) {
    return name == "-" || io::is_array_file_name(base::path_from(name));
}

}  // namespace

std::pair<std::string, std::string> split_name(const std::string& word) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos || !is_identifier(word.substr(0, equals)) ||
        file_exists(base::path_from(word)))
        return {"", word};
    return {word.substr(0, equals), word.substr(equals + 1)};
}

ArgumentWord::ArgumentWord(const std::string& word) {
    std::tie(name, text) = split_name(word);
    const std::string keyword = text.substr(0, text.find(':'));
    const std::string rest = text.substr(std::min(keyword.size() + 1, text.size()));
    numbers = plain_numbers(text);
    if (!numbers.empty()) {
        role = Role::numbers;
    } else if (text == "null") {
        role = Role::null;
    } else if (keyword == "zeros" || keyword == "local") {
        role = keyword == "zeros" ? Role::zeros : Role::local;
        shape = rest;
    } else if (keyword == "out") {
        role = Role::output;
        const auto [file, sizes] = split_after_file(rest, is_destination);
        destination = with_home(file);
        shape = sizes;
    } else if (keyword == "inout") {
        role = Role::in_out;
        const auto [from, to] = split_after_file(rest, [](const std::string& start) {
            return io::is_array_file_name(base::path_from(start)) || file_exists(with_home(start));
        });
        source = with_home(from);
        destination = with_home(to.empty() ? from : to);
    } else {
        source = with_home(text);
    }
    if (is_saved() && !is_destination(destination.string())) {
        throw UsageError(fmt::format("'{}': a result goes to - or to a name that ends in .npy, {}", word,
                                     io::image_extensions));
    }
    try {
        if (has_file()) array_ = std::make_shared<io::StoredArray>(io::read_array(source));
    } catch (const Error&) {
        failure_ = std::current_exception();
    }
}

std::shared_ptr<const io::StoredArray> ArgumentWord::array() const {
    if (failure_) std::rethrow_exception(failure_);
    return array_;
}

std::size_t parameter_index(const Kernel& kernel, const std::string& name) {
    const auto found = std::ranges::find(kernel.parameters(), name, &Parameter::name);
    if (found == kernel.parameters().end())
        throw UsageError(fmt::format("{}() has no parameter '{}'", kernel.name(), name));
    return found - kernel.parameters().begin();
}

std::vector<const ArgumentWord*> match_parameters(const Kernel& kernel,
                                                  const std::vector<ArgumentWord>& words) {
    std::vector<const ArgumentWord*> matched(kernel.parameters().size());
    for (const ArgumentWord& word : words) {
        if (word.name.empty()) continue;
        if (std::exchange(matched[parameter_index(kernel, word.name)], &word) != nullptr)
            throw UsageError(fmt::format("'{}' is given twice", word.name));
    }
    const std::string counts =
        fmt::format("{}() takes {} argument(s), but got {}", kernel.name(), matched.size(), words.size());
    for (const ArgumentWord& word : words) {
        if (!word.name.empty()) continue;
        const auto vacant = std::ranges::find(matched, nullptr);
        if (vacant == matched.end())
            throw UsageError(fmt::format("{}; '{}' is left over", counts, word.text));
        *vacant = &word;
    }
    if (const auto vacant = std::ranges::find(matched, nullptr); vacant != matched.end()) {
        throw UsageError(
            fmt::format("{}; '{}' has none", counts, kernel.parameters()[vacant - matched.begin()].name));
    }
    return matched;
}

}  // namespace clarion::cli
