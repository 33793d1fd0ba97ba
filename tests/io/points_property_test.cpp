#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "io/read_points.hpp"
#include "io/table/csv/csv_writer.hpp"
#include "support/support.hpp"

namespace clarion::io {
namespace {

using testing::NanSensitiveDoubleEq;
using testing::Pointwise;

/// A seeded table, and the text of it in one of the ways in which people save tables.
class SavedTable {
public:
    explicit SavedTable(unsigned seed) : random_(seed) {
        const std::size_t columns = 1 + below(4);
        points.coordinates.names = {"x", "y"};
        for (std::size_t i = 0; i < columns; ++i) points.values.names.push_back(fmt::format("value_{}", i));
        // The first row shows the decimal mark, and that every column is numeric.
        points.coordinates.numbers = {0.5, number()};
        points.values.numbers.assign(columns, 7);
        for (std::size_t row = 2 + below(300); row > 0; --row) {
            for (int axis = 0; axis < 2; ++axis) points.coordinates.numbers.push_back(number());
            for (std::size_t i = 0; i < columns; ++i)
                points.values.numbers.push_back(one_in(8) ? NAN : number());
        }
    }

    /// With a `slip`, that text stands for the y of one row, whose line is then slip_line.
    std::string text(const std::string& slip = "") {
        const std::size_t slip_row = below(points.values.rows());
        if (one_in(3)) text_ += "\ufeff";
        if (one_in(3)) add_line("Soil survey");
        if (!one_in(3)) {
            std::vector<std::string> header{one_in(2) ? "x" : "X", "y"};
            header.insert(header.end(), points.values.names.begin(), points.values.names.end());
            add_row(header);
        }
        for (std::size_t row = 0; row < points.values.rows(); ++row) {
            if (one_in(20)) add_line("");
            std::vector<std::string> cells = spell_row(row);
            if (row == slip_row && !slip.empty()) {
                cells[1] = slip;
                slip_line = lines_ + 1;
            }
            add_row(cells);
        }
        return text_;
    }

    Points points;
    std::size_t slip_line = 0;

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }
    bool one_in(std::size_t count) { return below(count) == 0; }

    double number() {
        const double digits = static_cast<double>(below(2'000'000)) - 1e6;
        return one_in(10) ? std::ldexp(digits, static_cast<int>(below(400)) - 200)
                          : digits / std::pow(10, below(7));
    }

    std::vector<std::string> spell_row(std::size_t row) {
        std::vector<std::string> cells;
        for (const NumberColumns* part : {&points.coordinates, &points.values}) {
            const std::size_t width = part->names.size();
            for (const double value : std::span(part->numbers).subspan(row * width, width)) {
                const char* missing = separator_ == ' ' || one_in(2) ? "NA" : "";
                std::string& cell =
                    cells.emplace_back(std::isnan(value) ? missing : fmt::format("{}", value));
                if (decimal_comma_) std::ranges::replace(cell, '.', ',');
            }
        }
        return cells;
    }

    void add_row(std::vector<std::string> cells) {
        for (std::string& cell : cells) {
            if (cell.find(separator_) != std::string::npos || one_in(10)) cell = fmt::format("\"{}\"", cell);
            if (one_in(10)) cell = fmt::format(" {} ", cell);
        }
        add_line(fmt::to_string(fmt::join(cells, std::string(1, separator_))));
    }

    void add_line(const std::string& line) {
        text_ += line + line_end_;
        ++lines_;
    }

    std::mt19937 random_;
    char separator_ = ",;\t| "[below(5)];
    bool decimal_comma_ = one_in(2);
    std::string line_end_ = std::array{"\n", "\r\n", "\r"}[below(3)];
    std::string text_;
    std::size_t lines_ = 0;
};

Points read_back(const std::string& text) {
    const test::TempDir folder;
    return read_samples({folder.write("in.csv", text)}, {{"x", "y"}}, [](const std::string&) {});
}

void expect_same_numbers(const Points& actual, const Points& expected) {
    EXPECT_EQ(actual.coordinates.numbers, expected.coordinates.numbers);
    EXPECT_THAT(actual.values.numbers, Pointwise(NanSensitiveDoubleEq(), expected.values.numbers));
}

TEST(PointProperties, EveryDialectReadsBackToTheSameNumbers) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        SavedTable table(seed);
        expect_same_numbers(read_back(table.text()), table.points);
    }
}

TEST(PointProperties, OneSlipIsReportedAtItsLine) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        SavedTable table(seed);
        const std::string text = table.text("1O5");
        EXPECT_THAT(test::message_of([&] { return read_back(text); }),
                    test::mentions(fmt::format("line {}:", table.slip_line), "\"1O5\""))
            << "seed " << seed;
    }
}

TEST(PointProperties, WrittenFilesReadBack) {
    for (unsigned seed = 0; seed < 30; ++seed) {
        SCOPED_TRACE(seed);
        const SavedTable table(seed);
        std::string text;
        const Points& points = table.points;
        CsvWriter(points.coordinates.names, points.values.names, [&](std::string_view piece) {
            text += piece;
        }).add_points(points.coordinates.numbers, points.values.numbers);
        expect_same_numbers(read_back(text), table.points);
    }
}

}  // namespace
}  // namespace clarion::io
