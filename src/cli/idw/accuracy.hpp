#pragma once

#include <clarion/idw.hpp>

#include <span>
#include <string>
#include <vector>

namespace clarion::cli {

/// Carries out --validate. Since the reference is slow, a large job is checked at evenly spread targets only,
/// and only their results are kept.
class IdwValidation {
public:
    IdwValidation(const Samples& samples, std::span<const std::string> column_names,
                  const IdwOptions& options, std::size_t targets);

    /// Takes the results of the next targets.
    void add(std::span<const double> results);

    /// Each compares every column with the reference, and says so on standard error or throws an Error.
    void finish(const Targets& targets) const;
    void finish(const Grid& grid) const;
    void finish_leave_one_out() const;

private:
    [[nodiscard]] std::size_t target_of(std::size_t pick) const;
    void compare_with(std::span<const double> expected) const;

    Samples samples_;
    std::span<const std::string> column_names_;
    IdwOptions options_;
    std::size_t targets_;
    std::size_t picks_;
    std::size_t seen_ = 0;
    std::vector<double> actual_;
};

/// The narrower type in which a raster keeps the error bound that `precision` promises, whatever the results.
Precision storage_for(const Samples& samples, Precision precision);

}  // namespace clarion::cli
