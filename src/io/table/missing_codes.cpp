#include "io/table/missing_codes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>

#include "base/text.hpp"

namespace clarion::io {

namespace {

/// A field of 32 bits holds -999.9 as -999.900024, and text may give only six digits of a huge code.
bool is_code(double number, double code) {
    if (std::abs(code) >= 1e20) return std::abs(number / code - 1) < 1e-5;
    return number == code || (code != std::floor(code) && number == static_cast<float>(code));
}

bool is_usual_code(double number) {
    // In order. Rows of nines, LAS's null, the ends of the number types, and the fills of netCDF, Surfer,
    // GrADS, GSLIB, Ferret and the like.
    static constexpr auto sizes = std::to_array<double>(
        {99,         99.9,        99.99,      777,         888,        999,    999.25,    999.9,
         999.99,     999.999,     6999,       7777,        8888,       9997,   9998,      9999,
         9999.9,     9999.99,     9999.999,   32767,       32768,      65535,  88888,     99999,
         99999.9,    99999.99,    999999,     9999999,     99999999,   9.99e8, 999999999, 2147483647,
         2147483648, 4294967295,  9999999999, 1e15,        1e20,       1e21,   1e30,      1e31,
         1e32,       1e34,        1e35,       1e36,        9.96921e36, 1e37,   1e38,      1.70141e38,
         3.4e38,     3.402823e38, 1e99,       1.797693e308});
    const double size = std::abs(number);
    // 99 and 888 are ordinary readings, where their negatives are not.
    if (std::isnan(number) || (number > -99 && number < 999)) return false;
    auto near = std::ranges::lower_bound(sizes, size * (1 - 1e-5));
    for (; near != sizes.end() && *near * (1 - 1e-5) <= size; ++near) {
        if (is_code(size, *near)) return true;
    }
    return false;
}

struct Occurrence {
    std::size_t first_row = 0;
    std::size_t count = 0;
};

/// The range of a column's ordinary numbers, and the usual codes that may lie outside it.
struct CodeSurvey {
    std::map<double, Occurrence> codes;
    double low = std::numeric_limits<double>::infinity();
    double high = -low;

    explicit CodeSurvey(std::span<const double> numbers) {
        for (std::size_t row = 0; row < numbers.size(); ++row) {
            if (numbers[row] >= low && numbers[row] <= high) continue;
            if (is_usual_code(numbers[row])) {
                ++codes.try_emplace(numbers[row], Occurrence{row}).first->second.count;
            } else if (!std::isnan(numbers[row])) {
                low = std::min(low, numbers[row]);
                high = std::max(high, numbers[row]);
            }
        }
    }

    /// -9999 is far from rain of 0 to 12,000 mm, but 999 is not far from pressures of 1010 to 1015 hPa.
    [[nodiscard]] bool is_far(double code, bool is_coordinate) const {
        const double size = std::abs(code);
        if (low > high) return !is_coordinate && (code < 0 || size >= 9999);
        if (code > 0 && code < low && low < 10 * code) return false;
        const double gap = std::max(low - code, code - high);
        const bool stands_alone = gap > size / 2 && gap > 2 * (high - low);
        if (is_coordinate) return stands_alone && low < high && size > 360;
        return stands_alone || ((code < 0 || size >= 9999) && gap > size / 2) ||
               (codes.at(code).count > 1 && gap > size / 4);
    }
};

class CodeSettler {
public:
    CodeSettler(Table& table, const MissingCodes& nodata, DecimalMark mark)
        : table_(table), nodata_(nodata), mark_(mark), suggested_(nodata.codes) {}

    void settle(std::size_t column, bool is_coordinate) {
        std::vector<double> numbers = table_.numbers({&column, 1}, mark_);
        if (!is_coordinate && !nodata_.codes.empty()) {
            blank(column, numbers, [this](double number) { return is_named(number); });
        }
        const CodeSurvey survey(numbers);
        for (const auto& entry : survey.codes) {
            const double code = entry.first;
            if (!survey.is_far(code, is_coordinate)) continue;
            if (is_named(code)) {
                blank(column, numbers, [code](double number) { return number == code; });
            } else if (!nodata_.has_no_others) {
                doubt(column, code, survey);
            }
        }
    }

    void finish(const Notify& notify) const {
        if (!first_doubt_.empty()) {
            throw Error(
                fmt::format("{}; pass --nodata={} if it marks a missing value, or --nodata={}{}none if it "
                            "is a number like any other",
                            first_doubt_, fmt::join(suggested_, ","), fmt::join(nodata_.codes, ","),
                            nodata_.codes.empty() ? "" : ","));
        }
        if (!nodata_.codes.empty()) notify(fmt::format("--nodata marks {}", base::count_of(blanks_, "cell")));
    }

private:
    [[nodiscard]] bool is_named(double number) const {
        return std::ranges::any_of(nodata_.codes, [number](double code) { return is_code(number, code); });
    }

    template <class Test>
    void blank(std::size_t column, std::span<double> numbers, const Test& is_missing) {
        for (std::size_t row = 0; row < numbers.size(); ++row) {
            if (!is_missing(numbers[row])) continue;
            numbers[row] = std::numeric_limits<double>::quiet_NaN();
            table_.blank(column, row);
            ++blanks_;
        }
    }

    void doubt(std::size_t column, double code, const CodeSurvey& survey) {
        if (std::ranges::count(suggested_, code) == 0) suggested_.push_back(code);
        if (!first_doubt_.empty()) return;
        first_doubt_ =
            fmt::format("{}: {} in {} is a usual code for a missing value{}",
                        table_.places().of(survey.codes.at(code).first_row), code, table_.label(column),
                        survey.low > survey.high
                            ? ""
                            : fmt::format(", far outside the others ({} to {})", survey.low, survey.high));
    }

    Table& table_;
    const MissingCodes& nodata_;
    DecimalMark mark_;
    std::vector<double> suggested_;
    std::string first_doubt_;
    std::size_t blanks_ = 0;
};

}  // namespace

void settle_missing_codes(Table& table, const Indices& coordinates, const Indices& values,
                          const MissingCodes& nodata, DecimalMark mark, const Notify& notify) {
    CodeSettler settler(table, nodata, mark);
    for (const std::size_t column : values) settler.settle(column, /*is_coordinate=*/false);
    for (const std::size_t column : coordinates) settler.settle(column, /*is_coordinate=*/true);
    settler.finish(notify);
}

}  // namespace clarion::io
