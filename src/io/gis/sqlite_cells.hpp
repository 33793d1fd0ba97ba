#pragma once

#include <ogrsf_frmts.h>

#include <map>

#include "io/gis/gis.hpp"

namespace clarion::io::gdal {

/// SQLite lets any cell hold any type, and GDAL forces it into its field's without a word: "NA" becomes 0,
/// and 2.5 among integers 2. This finds such cells in the number fields of a GeoPackage or SQLite layer.
class MistypedCells {
public:
    MistypedCells(GDALDataset& file, OGRLayer& layer);

    /// Gives them back to the feature that is at this position from 0.
    void restore(Feature& feature, std::int64_t position) const;

private:
    bool has_ids_;
    /// By the feature's id, or its position where there are none: the field's index and its content.
    std::multimap<std::int64_t, std::pair<std::size_t, Field>> cells_;
};

}  // namespace clarion::io::gdal
