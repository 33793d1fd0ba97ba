#include "cli/idw/report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "cli/common/console.hpp"
#include "io/table/text.hpp"

namespace clarion::cli {

namespace {

/// Escaped, so that a name cannot move a terminal's cursor.
std::string printable(const std::string& name) {
    const std::string quoted = fmt::format("{:?}", name);
    return quoted.substr(1, quoted.size() - 2);
}

std::string figure(double number) {
    return std::isnan(number) ? "-" : fmt::format("{:.6g}", number);
}

}  // namespace

std::string errors_table(std::span<const std::string> column_names, std::span<const ColumnErrors> errors,
                         double power) {
    std::size_t width = std::string_view("column").size();
    for (const std::string& name : column_names) width = std::max(width, printable(name).size());
    constexpr auto row = "{:<{}} {:>12} {:>12} {:>12} {:>9} {:>9}\n";
    std::string text = fmt::format("Leave-one-out errors at power {}\n", power);
    text += fmt::format(row, "column", width, "RMSE", "MAE", "bias", "count", "skipped");
    for (std::size_t i = 0; i < errors.size(); ++i) {
        const ColumnErrors& column = errors[i];
        text += fmt::format(row, printable(column_names[i]), width, figure(column.rmse), figure(column.mae),
                            figure(column.bias), column.count, column.skipped);
    }
    return text;
}

std::string errors_json(std::span<const std::string> column_names, std::span<const ColumnErrors> errors,
                        double power) {
    nlohmann::ordered_json json{{"rmse", {}}};
    for (std::size_t i = 0; i < errors.size(); ++i) {
        std::string key = column_names[i];
        while (json["rmse"].contains(key)) key += '_';  // Two columns may have one name.
        json["rmse"][key] = errors[i].rmse;
        json["mae"][key] = errors[i].mae;
        json["bias"][key] = errors[i].bias;
        json["count"][key] = errors[i].count;
        json["skipped"][key] = errors[i].skipped;
    }
    json["power"] = power;
    return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

void GapCount::add(std::span<const double> results) {
    const std::size_t columns = gaps_.size();
    targets_ += results.size() / columns;
    if (std::ranges::none_of(results, [](double result) { return std::isnan(result); })) return;
    for (std::size_t first = 0; first < results.size(); first += columns) {
        for (std::size_t i = 0; i < columns; ++i) gaps_[i] += std::isnan(results[first + i]) ? 1 : 0;
    }
}

void GapCount::tell_of(const IdwOptions& options, std::size_t clipped) const {
    const std::string cause = fmt::format(
        "{} with a value{}",
        options.min_points == 1 ? "no sample" : fmt::format("fewer than {} samples", options.min_points),
        std::isfinite(options.radius)
            ? fmt::format(" within {}{}", options.radius, options.lonlat ? " m" : "")
            : "");
    const bool all_alike = std::ranges::min(gaps_) == std::ranges::max(gaps_);
    for (std::size_t i = 0; i < (all_alike ? 1 : gaps_.size()); ++i) {
        if (gaps_[i] == clipped) continue;
        tell(fmt::format("{} of {} targets got no value{}: {}", gaps_[i] - clipped, targets_ - clipped,
                         all_alike ? "" : fmt::format(" of {}", io::excerpt(column_names_[i])), cause));
    }
}

}  // namespace clarion::cli
