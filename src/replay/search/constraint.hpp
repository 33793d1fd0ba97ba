#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace clarion::replay {

/// A condition on whole numbers, in C's syntax: "TILE % WORK == 0 && TILE * TILE <= 1024".
class Constraint {
public:
    using Formula = std::function<std::int64_t(std::span<const std::int64_t>)>;

    /// Throws an ArgumentError for bad syntax.
    explicit Constraint(const std::string& text);

    /// Those that it uses, each once.
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

    /// Takes a value for each name. Throws an ArgumentError on overflow, or division by zero.
    [[nodiscard]] bool holds(std::span<const std::int64_t> values) const;

private:
    std::string text_;
    std::vector<std::string> names_;
    Formula formula_;
};

/// A whole number as C reads it: 16, -1, 0x10, 020, 16u.
std::optional<std::int64_t> c_integer(const std::string& text);

}  // namespace clarion::replay
