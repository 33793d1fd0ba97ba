#pragma once

#include "io/table/points/points.hpp"

namespace clarion::io {

inline Points read_samples(const PointFile& file, const SampleChoice& choice, const Notify& notify) {
    return PointTable(file, choice.coordinates, notify).take_samples(choice);
}

inline Points read_targets(const PointFile& file, const SampleCoordinates& samples, const Notify& notify) {
    return PointTable(file, samples.columns.names, notify).take_targets(samples, {});
}

}  // namespace clarion::io
