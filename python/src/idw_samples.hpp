#pragma once

// What interpolation and its cross-validation share.

#include <clarion/idw_cross_validation.hpp>

#include "array.hpp"

namespace clarion::python {

/// The keyword arguments.
struct IdwSettings {
    IdwSettings(std::string_view call, nb::handle power, double smoothing, nb::handle neighbors,
                std::optional<double> radius, nb::handle min_points, bool lonlat, std::string_view precision,
                std::string_view method, std::string_view kernel_shape, nb::handle progress);

    IdwOptions options;
    bool chooses_power;  ///< It was "auto".
    Progress progress;   ///< Called without the GIL. It throws after Ctrl-C.
};

/// Refuses shapes that are not those of samples, and gives the number of columns.
std::size_t columns_of_samples(std::string_view call, Sizes points, Sizes values);

/// Samples as doubles on the host, wherever and whatever they were.
class HostSamples {
public:
    HostSamples(std::string_view call, nb::handle points, nb::handle values);

    [[nodiscard]] const Samples& view() const { return view_; }
    [[nodiscard]] Sizes shape_of_values() const { return values_.shape(); }

    /// Without the GIL, for a call that goes on with the power. The search takes the first half of the
    /// progress, and leaves `settings` the rest. A power at an end of the range gives a RuntimeWarning.
    void choose_power(const DeviceGroup& group, IdwSettings& settings) const;

private:
    Array points_;
    Array values_;
    Samples view_;
};

bool is_data_frame(nb::handle given);

}  // namespace clarion::python
