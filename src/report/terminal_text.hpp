#pragma once

#include <fmt/core.h>

#include "base/inert_text.hpp"

namespace clarion::report {

/// Every line passes through line(), so that none can carry a user's control characters.
class TerminalText {
public:
    static constexpr std::string_view red = "1;31", green = "1;32", yellow = "33", bold = "1", faint = "2";

    explicit TerminalText(bool in_colour) : in_colour_(in_colour) {}

    void line(std::string_view words, std::string_view colour = {}) {
        const bool is_painted = in_colour_ && !colour.empty();
        text_ += is_painted ? fmt::format("\x1b[{}m{}\x1b[0m\n", colour, base::inert(words))
                            : base::inert(words) + '\n';
    }

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    bool in_colour_;
    std::string text_;
};

}  // namespace clarion::report
