#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "cli/common/output_file.hpp"
#include "geo/inputs.hpp"

namespace clarion::cli {

enum class IdwFormat { csv, geotiff, png };

/// By the extension. Throws a UsageError for one that cannot hold a grid, or the values at listed places.
IdwFormat idw_format(const std::filesystem::path& name, bool is_grid);

/// The result of `clarion idw`. Construct it before the work: it refuses a file that cannot be written.
class IdwOutput {
public:
    /// "-" is standard output.
    IdwOutput(std::filesystem::path name, IdwFormat format);

    /// Throws a UsageError if the disk has no room for the grid.
    void check_room(const Grid& grid, const Samples& samples, Precision precision) const;

    /// This object and the inputs must outlive the writer.
    [[nodiscard]] std::unique_ptr<io::GridWriter> start_grid(const Grid& grid, const geo::Inputs& inputs,
                                                             Precision precision) const;

    void write_points(const geo::Inputs& inputs, std::span<const double> values) const;

    void commit();

private:
    std::filesystem::path name_;
    IdwFormat format_;
    std::optional<OutputFile> file_;
};

}  // namespace clarion::cli
