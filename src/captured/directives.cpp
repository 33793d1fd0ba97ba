#include "captured/directives.hpp"

#include <array>

#include "base/text.hpp"

namespace clarion::captured {

namespace {

bool is_word_character(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Reads a text as if its continued lines were joined.
class Cursor {
public:
    explicit Cursor(std::string_view text, std::size_t at = 0) : text_(text), at_(at) { skip_splices(); }

    [[nodiscard]] std::size_t at() const { return at_; }
    [[nodiscard]] bool is_done() const { return at_ >= text_.size(); }
    [[nodiscard]] char peek() const { return is_done() ? '\n' : text_[at_]; }
    [[nodiscard]] bool ends_line() const { return peek() == '\n' || peek() == '\r'; }

    char next() {
        const char c = peek();
        at_ = std::min(at_ + 1, text_.size());
        skip_splices();
        return c;
    }

    bool take(std::string_view wanted) {
        Cursor ahead = *this;
        for (const char c : wanted) {
            if (ahead.next() != c) return false;
        }
        *this = ahead;
        return true;
    }

    bool take_hash() { return take("#") || take("%:") || take("?\?="); }

    std::string take_word() {
        std::string word;
        while (is_word_character(peek())) word += next();
        return word;
    }

    /// Within the line. Clang takes NUL and Unicode's spaces for blanks too, even spelt as \u00a0.
    void skip_blanks() {
        while (!ends_line()) {
            const auto c = static_cast<unsigned char>(peek());
            if (c > ' ' && c < 0x7f && c != '\\') return;
            next();
            if (c == '\\') skip_character_name();
        }
    }

private:
    void skip_character_name() {
        const int digits = take("u") ? 4 : take("U") ? 8 : 0;
        if (take("{") || take("N{")) {
            while (!ends_line() && peek() != '*' && next() != '}') {
            }
            return;
        }
        for (int i = 0; i < digits && std::isxdigit(static_cast<unsigned char>(peek())) != 0; ++i) next();
    }

    void skip_splices() {
        while (at_ < text_.size() && (text_[at_] == '\\' || text_[at_] == '?')) {
            const bool is_trigraph = text_.substr(at_, 3) == "?\?/";
            if (text_[at_] == '?' && !is_trigraph) return;
            const std::size_t end = text_.find_first_not_of(" \t\f\v", at_ + (is_trigraph ? 3 : 1));
            if (end == std::string_view::npos || (text_[end] != '\n' && text_[end] != '\r')) return;
            const std::string_view pair = text_.substr(end, 2);
            at_ = end + (pair == "\r\n" || pair == "\n\r" ? 2 : 1);
        }
    }

    std::string_view text_;
    std::size_t at_;
};

bool take_comment(Cursor& cursor) {
    if (cursor.peek() != '/') return false;
    if (cursor.take("/*")) {
        while (!cursor.is_done() && !cursor.take("*/")) cursor.next();
        return true;
    }
    if (!cursor.take("//")) return false;
    while (!cursor.ends_line()) cursor.next();
    return true;
}

/// Up to the end of the line, with a blank for each comment.
std::string take_line(Cursor& cursor) {
    std::string line;
    for (char quote = 0; !cursor.ends_line();) {
        if (quote == 0 && take_comment(cursor)) {
            line += ' ';
            continue;
        }
        const char c = cursor.next();
        line += c;
        if (quote != 0 && c == '\\' && !cursor.ends_line()) line += cursor.next();
        if (c == quote) {
            quote = 0;
        } else if (quote == 0 && (c == '"' || c == '\'')) {
            quote = c;
        }
    }
    return line;
}

void skip_space(Cursor& cursor) {
    cursor.skip_blanks();
    while (take_comment(cursor)) cursor.skip_blanks();
}

/// Nothing if a comment before it runs past the line.
std::optional<std::string> take_next_word(Cursor& cursor) {
    for (cursor.skip_blanks(); cursor.take("/*"); cursor.skip_blanks()) {
        while (!cursor.take("*/")) {
            if (cursor.ends_line()) return std::nullopt;
            cursor.next();
        }
    }
    return cursor.take_word();
}

/// Whether what follows a # could name a file.
bool may_name_file(Cursor cursor) {
    const std::string word = take_next_word(cursor).value_or("include");
    if (word == "pragma") return take_next_word(cursor) && take_next_word(cursor) == "dependency";
    constexpr std::array names{"include", "include_next", "import", "embed", "line"};
    return std::ranges::count(names, word) > 0 || std::isdigit(static_cast<unsigned char>(word[0])) != 0;
}

}  // namespace

Outline outline_of(std::string_view text) {
    Outline outline;
    bool has_later_code = false;
    for (Cursor cursor(text); !cursor.is_done(); cursor.next()) {
        skip_space(cursor);
        const std::size_t begin = cursor.at();
        if (!cursor.take_hash()) {
            if (take_line(cursor).empty()) continue;
            (outline.directives.empty() ? outline.has_outer_code : has_later_code) = true;
            continue;
        }
        skip_space(cursor);
        const bool is_marker = std::isdigit(static_cast<unsigned char>(cursor.peek())) != 0;
        std::string name = is_marker ? "line" : cursor.take_word();
        std::string operand = base::trim(take_line(cursor));
        outline.directives.push_back({begin, cursor.at(), std::move(name), std::move(operand)});
        has_later_code = false;
    }
    outline.has_outer_code |= has_later_code;
    return outline;
}

std::vector<std::string_view> probed_headers(std::string_view text) {
    constexpr std::string_view probe = "__has_include";
    constexpr std::size_t longest = 4096;
    std::vector<std::string_view> operands;
    for (std::size_t at = text.find(probe); at != std::string_view::npos; at = text.find(probe, at)) {
        at += probe.size();
        const std::string_view rest = text.substr(at, longest);
        const std::size_t begin = rest.find_first_not_of(" \t(");
        if (begin == std::string_view::npos || (rest[begin] != '"' && rest[begin] != '<')) continue;
        const std::size_t last = rest.find(rest[begin] == '"' ? '"' : '>', begin + 1);
        if (last == std::string_view::npos) continue;
        operands.push_back(rest.substr(begin, last + 1 - begin));
        at += last;
    }
    return operands;
}

std::string without_file_directives(std::string_view text) {
    std::string safe(text);
    const auto defuse = [&](Cursor cursor) {
        cursor.skip_blanks();
        const std::size_t hash = cursor.at();
        if (cursor.take_hash() && may_name_file(cursor)) safe[hash] = ' ';
        return hash;
    };
    defuse(Cursor(text));
    // A directive starts a line, or follows a comment.
    for (Cursor cursor(text); !cursor.is_done();) {
        const char c = cursor.next();
        if (c == '\n' || c == '\r' || (c == '*' && cursor.take("/"))) defuse(cursor);
    }
    // A compiler without trigraphs starts a line after this one.
    for (std::size_t at = text.find("?\?/"); at != std::string_view::npos; at = text.find("?\?/", at + 1))
        at = std::max(at + 1, defuse(Cursor(text, at))) - 1;
    return safe;
}

}  // namespace clarion::captured
