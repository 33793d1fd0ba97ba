#include "report/literals.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace clarion::report {

namespace {

bool is_blank(char letter) {
    return letter == '\0' || std::isspace(static_cast<unsigned char>(letter)) != 0;
}

/// It need not be exact: what it misreads will not be found in any program.
class LiteralScanner {
public:
    LiteralScanner(std::string_view code, Language language)
        : rest_(code), is_python_(language == Language::python) {}

    std::vector<Passage> scan() && {
        while (!rest_.empty()) {
            if (is_blank(rest_.front()) || rest_.front() == '\\') {
                take();
            } else if (skip(is_python_ ? "#" : "//")) {
                skip_past("\n");
            } else if (!is_python_ && skip("/*")) {
                skip_past("*/");
            } else if (skip(",")) {
                end_item();
            } else {
                read_token();
            }
        }
        end_list();
        return std::move(found_);
    }

private:
    char take() {
        const char letter = rest_.front();
        rest_.remove_prefix(1);
        if (letter == '\n') ++line_;
        return letter;
    }

    bool skip(std::string_view text) {
        if (!rest_.starts_with(text)) return false;
        rest_.remove_prefix(text.size());
        return true;
    }

    void skip_past(std::string_view end) {
        while (!rest_.empty() && !rest_.starts_with(end)) take();
        for (std::size_t left = std::min(end.size(), rest_.size()); left > 0; --left) take();
    }

    void read_token() {
        std::string word;
        while (!rest_.empty() && std::isalnum(static_cast<unsigned char>(rest_.front())) != 0) word += take();
        const bool is_raw = word.size() <= 3 && word.find_first_of("rR") != std::string::npos;
        if (!is_python_ && is_raw && skip("\"")) {
            const std::string delimiter(rest_.substr(0, rest_.find('(')));
            skip_past("(");
            return read_literal(")" + delimiter + "\"", true);
        }
        for (const std::string_view quote : {R"(""")", "'''", "\"", "'"}) {
            if ((is_python_ || quote == "\"") && skip(quote)) return read_literal(quote, is_raw);
        }
        end_list();
        if (word.empty() && !skip("'\"'") && !skip(R"('\"')")) take();
    }

    void read_literal(std::string_view end, bool is_raw) {
        while (!rest_.empty() && !skip(end)) {
            char letter = take();
            if (letter == '\n' && end.size() == 1) return;
            if (letter == '\\' && !is_raw && !rest_.empty()) {
                letter = take();
                if (std::string_view("nrt0").find(letter) != std::string_view::npos) continue;
            }
            item_.add(letter, line_);
        }
    }

    void end_item() {
        if (item_.letters().empty()) return;
        list_.append(item_);
        found_.push_back(std::exchange(item_, {}));
    }

    void end_list() {
        end_item();
        if (list_.letters().empty()) return;
        if (list_.letters() != found_.back().letters()) found_.push_back(list_);
        list_ = {};
    }

    std::string_view rest_;
    bool is_python_;
    int line_ = 1;
    Passage item_;
    Passage list_;
    std::vector<Passage> found_;
};

}  // namespace

Passage::Passage(std::string_view whole_file) {
    int line = 1;
    for (const char letter : whole_file) {
        add(letter, line);
        if (letter == '\n') ++line;
    }
}

void Passage::add(char letter, int line) {
    if (is_blank(letter)) return;
    if (lines_.empty() || lines_.rbegin()->second != line) lines_.emplace(letters_.size(), line);
    letters_ += letter;
}

void Passage::append(const Passage& more) {
    for (const auto& [position, line] : more.lines_) lines_.emplace(letters_.size() + position, line);
    letters_ += more.letters_;
}

int Passage::line_of(std::size_t position) const {
    return std::prev(lines_.upper_bound(position))->second;
}

std::size_t count_letters(std::string_view text) {
    return text.size() - std::ranges::count_if(text, is_blank);
}

std::vector<Passage> literals_in(std::string_view code, Language language) {
    return LiteralScanner(code, language).scan();
}

}  // namespace clarion::report
