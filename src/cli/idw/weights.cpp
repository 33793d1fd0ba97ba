#include "cli/idw/weights.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <limits>

#include "cli/common/console.hpp"

namespace clarion::cli {

namespace {

Reader count_into(std::size_t& target) {
    return [&target](const std::string& text) {
        target = static_cast<std::size_t>(to_integer(text, 1, std::numeric_limits<std::int32_t>::max()));
    };
}

}  // namespace

std::vector<Option> WeightOptions::options() {
    const Reader read_power = [this](const std::string& text) {
        chooses_power = text == "auto";
        if (!chooses_power) number_into(idw.power, 0, max_idw_power)(text);
    };
    return {
        {"--power", "P|auto", "The weight is (d^2 + S^2)^(-P/2); auto cross-validates (default: 2)",
         read_power},
        {"--smoothing", "S", "S in that weight (default: 0)",
         number_into(idw.smoothing, 0, max_idw_magnitude)},
        {"--neighbors", "K", "Only the K nearest samples count", count_into(idw.neighbors)},
        {"--radius", "R", "Only samples at this distance or nearer count",
         number_into(idw.radius, 0, max_idw_magnitude)},
        {"--min-points", "N", "No value where fewer samples count (default: 1)", count_into(idw.min_points)},
        {"--method", "auto|direct|fast", "How all samples are summed, within the same error (default: auto)",
         choice_into<IdwMethod>(
             idw.method,
             {{"auto", IdwMethod::automatic}, {"direct", IdwMethod::direct}, {"fast", IdwMethod::fast}})},
        {"--precision", "single|double", "Error of 1e-5 or 1e-12 of a column's range (default: single)",
         choice_into<Precision>(idw.precision,
                                {{"single", Precision::float32}, {"double", Precision::float64}})},
    };
}

void WeightOptions::check() const {
    if (idw.neighbors != 0 && idw.min_points > idw.neighbors) {
        throw UsageError(
            fmt::format("--min-points {} is above --neighbors {}, so no target could get a value",
                        idw.min_points, idw.neighbors));
    }
}

void WeightOptions::check_against(std::size_t samples) const {
    if (chooses_power && samples < 3) {
        throw Error(fmt::format("--power auto needs 3 samples or more, but got {}; give the power", samples));
    }
    if (idw.min_points > samples) {
        tell(fmt::format(
            "warning: --min-points {} is above the number of samples, {}, so no target will get a value",
            idw.min_points, samples));
    }
}

}  // namespace clarion::cli
