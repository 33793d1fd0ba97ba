#pragma once

#include <array>
#include <vector>

#include "geo/inputs.hpp"

namespace clarion::geo {

/// Turns a job into one whose distances are the library's: it scales the axes, or the Earth to another body.
class Metric {
public:
    explicit Metric(const Inputs& inputs);
    Metric(const Metric&) = delete;
    Metric& operator=(const Metric&) = delete;

    [[nodiscard]] const Samples& samples() const { return samples_; }

    /// `storage` holds the coordinates if they change.
    [[nodiscard]] Targets scaled(const Targets& targets, std::vector<double>& storage) const;
    [[nodiscard]] Grid scaled(Grid grid) const;
    [[nodiscard]] IdwOptions scaled(IdwOptions options) const;

private:
    [[nodiscard]] bool scales_axes() const { return factors_ != std::array{1.0, 1.0, 1.0}; }
    [[nodiscard]] double along(std::size_t axis, double coordinate) const {
        return (coordinate - origin_[axis]) * factors_[axis];
    }

    std::array<double, 3> factors_;
    std::array<double, 3> origin_{};  ///< Near the samples, so that scaling rounds off little.
    double earth_per_body_;
    std::vector<double> coordinates_;
    Samples samples_;
};

}  // namespace clarion::geo
