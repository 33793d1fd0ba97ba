#pragma once

#include "replay/launch_spec.hpp"
#include "replay/search/constraint.hpp"

namespace clarion::replay {

using MacroValues = std::map<std::string, std::vector<std::string>>;

/// The combinations of macros' values that meet some constraints, numbered from 0.
class Variants {
public:
    /// One, which sets no macro.
    Variants() = default;

    /// The last macro changes fastest. Each starts at its value in `defined`, else at its first. Constraints
    /// may use the macros of both. Throws an ArgumentError if that leaves no combination, or millions.
    explicit Variants(const MacroValues& values, const Macros& defined = {},
                      std::span<const Constraint> constraints = {});

    [[nodiscard]] std::size_t size() const { return codes_.size(); }
    [[nodiscard]] Macros macros(std::size_t variant) const;

    /// For each macro, where its value lies among the others, from 0 to 1.
    [[nodiscard]] std::vector<double> position(std::size_t variant) const;

    /// Those that differ from it in one macro.
    [[nodiscard]] std::vector<std::size_t> neighbours(std::size_t variant) const;

private:
    struct Axis {
        std::string name;
        std::vector<std::string> values;
        std::vector<double> positions;
        std::uint64_t stride = 1;

        [[nodiscard]] std::size_t index_in(std::uint64_t code) const { return code / stride % values.size(); }
    };

    /// `macro` stands for an axis of its one value if it is not varied.
    [[nodiscard]] Axis axis_of(const std::string& macro, const Macros& defined) const;
    void keep_where(const Constraint& constraint, const Macros& defined);

    std::vector<Axis> axes_;
    std::vector<std::uint64_t> codes_{0};  // Ascending, with a digit for each axis.
};

}  // namespace clarion::replay
