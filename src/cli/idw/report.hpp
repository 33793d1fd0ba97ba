#pragma once

#include <clarion/idw_cross_validation.hpp>

#include <span>
#include <string>
#include <vector>

namespace clarion::cli {

/// The result of --cross-validate, for a reader and for a program.
std::string errors_table(std::span<const std::string> column_names, std::span<const ColumnErrors> errors,
                         double power);
std::string errors_json(std::span<const std::string> column_names, std::span<const ColumnErrors> errors,
                        double power);

/// Counts the targets that got no value.
class GapCount {
public:
    explicit GapCount(std::span<const std::string> column_names)
        : column_names_(column_names), gaps_(column_names.size()) {}

    /// Takes the results of the next targets.
    void add(std::span<const double> results);

    /// Says how many there were, if any, and why. The `clipped` targets were not meant to get one.
    void tell_of(const IdwOptions& options, std::size_t clipped) const;

private:
    std::span<const std::string> column_names_;
    std::vector<std::size_t> gaps_;
    std::size_t targets_ = 0;
};

}  // namespace clarion::cli
