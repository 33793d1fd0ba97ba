#include "io/gis/sqlite_cells.hpp"

#include <fmt/core.h>

namespace clarion::io::gdal {

namespace {

std::string sql_identifier(const char* name) {
    return fmt::format("\"{}\"", CPLString(name).replaceAll('"', "\"\"").c_str());
}

/// The condition that `cell` does not fit a field; null where the field is not for numbers.
const char* misfit_of(OGRFieldType type) {
    switch (type) {
        case OFTReal: return "typeof(cell) IN ('text', 'blob')";
        case OFTInteger64: return "typeof(cell) IN ('text', 'blob', 'real')";
        case OFTInteger: return "typeof(cell) = 'real' OR cell NOT BETWEEN -2147483648 AND 2147483647";
        default: return nullptr;
    }
}

}  // namespace

MistypedCells::MistypedCells(GDALDataset& file, OGRLayer& layer) : has_ids_(*layer.GetFIDColumn() != '\0') {
    const std::string key =
        has_ids_ ? fmt::format("layer.{}", sql_identifier(layer.GetFIDColumn())) : "row_number() OVER () - 1";
    const auto release = [&file](OGRLayer* result) { file.ReleaseResultSet(result); };
    OGRFeatureDefn& definition = *layer.GetLayerDefn();
    for (int i = 0; i < definition.GetFieldCount(); ++i) {
        const OGRFieldDefn& field = *definition.GetFieldDefn(i);
        const char* misfit = misfit_of(field.GetType());
        if (misfit == nullptr) continue;
        const std::string query = fmt::format(
            "SELECT CAST(place AS TEXT), CAST(cell AS REAL), "
            "CASE typeof(cell) WHEN 'text' THEN cell WHEN 'blob' THEN quote(cell) ELSE '' END, "
            "typeof(cell) IN ('text', 'blob') "
            "FROM (SELECT {} AS place, layer.{} AS cell FROM {} AS layer NOT INDEXED) WHERE {}",
            key, sql_identifier(field.GetNameRef()), sql_identifier(layer.GetName()), misfit);
        const std::unique_ptr<OGRLayer, decltype(release)> rows(
            file.ExecuteSQL(query.c_str(), nullptr, nullptr), release);
        if (!rows) continue;  // The caller hears of a failure from GDAL.
        for (const auto& row : *rows) {
            Field content = row->GetFieldAsDouble(1);
            if (row->GetFieldAsInteger(3) != 0) content = std::string(row->GetFieldAsString(2));
            cells_.emplace(row->GetFieldAsInteger64(0), std::pair(i, std::move(content)));
        }
    }
}

void MistypedCells::restore(Feature& feature, std::int64_t position) const {
    for (auto [cell, end] = cells_.equal_range(has_ids_ ? feature.id : position); cell != end; ++cell) {
        feature.fields[cell->second.first] = cell->second.second;
    }
}

}  // namespace clarion::io::gdal
