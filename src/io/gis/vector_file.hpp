#pragma once

#include <ogrsf_frmts.h>

#include "io/gis/gis.hpp"

namespace clarion::io::gdal {

/// The first call registers all of GDAL's drivers, and keeps them off the network.
const CPLStringList& local_vector_drivers();

/// Opens a local file or folder, with no driver that would follow it to a server or start a program.
GDALDatasetUniquePtr open_vector_file(const std::filesystem::path& path);

/// The chosen layer, else the only one that can hold samples. `notes` hears of a choice among several.
OGRLayer& choose_layer(GDALDataset& file, const LayerChoice& choice, std::vector<std::string>& notes);

}  // namespace clarion::io::gdal
