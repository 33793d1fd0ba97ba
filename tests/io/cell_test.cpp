#include "io/table/cell.hpp"

#include <gtest/gtest.h>

#include <random>

namespace clarion::io {
namespace {

TEST(Cell, ReadsNumbersThatHaveOneMeaning) {
    const std::initializer_list<std::pair<const char*, double>> cases{
        {"12", 12},          {"-12.5", -12.5},     {"+.5", 0.5},           {"5.", 5},
        {"12,5", 12.5},      {"0,125", 0.125},     {"1234,567", 1234.567}, {"1.234e2", 123.4},
        {"1,5E-3", 0.0015},  {"1,234.5", 1234.5},  {"1.234,5", 1234.5},    {"1,234,567", 1234567},
        {"1 234,5", 1234.5}, {"1\u00a0234", 1234}, {"1'234.5", 1234.5},    {"\u22128.6", -8.6},
        {"007", 7},          {"1e-400", 0},        {"-1,5e-99999", 0}};
    for (const auto& [text, value] : cases) {
        EXPECT_FALSE(Cell(text).is_ambiguous()) << text;
        EXPECT_EQ(Cell(text).value(DecimalMark::point), value) << text;
        EXPECT_EQ(Cell(text).value(DecimalMark::comma), value) << text;
    }
}

TEST(Cell, KeepsBothMeaningsOfThreeDigitsAfterAMark) {
    EXPECT_TRUE(Cell("1,234").is_ambiguous());
    EXPECT_EQ(Cell("1,234").value(DecimalMark::point), 1234);
    EXPECT_EQ(Cell("1,234").value(DecimalMark::comma), 1.234);
    EXPECT_EQ(Cell("-12.500").value(DecimalMark::point), -12.5);
    EXPECT_EQ(Cell("-12.500").value(DecimalMark::comma), -12500);
}

TEST(Cell, ASignOfItsOwnChangesNoMeaning) {
    // A plus takes a cell off the quick path for plain numbers.
    std::mt19937 random(3);
    for (int trial = 0; trial < 20'000; ++trial) {
        std::string text(1 + random() % 8, '0');
        for (char& c : text) c = "0012345789..,,e"[random() % 15];
        EXPECT_EQ(Cell(text).with_point, Cell('+' + text).with_point) << text;
        EXPECT_EQ(Cell(text).with_comma, Cell('+' + text).with_comma) << text;
    }
}

TEST(Cell, NeverReadsPartOfAText) {
    for (const char* text :
         {"12a", "1O",   "1.2.3", "1,23,4", "12 5", "1e",        "e5",    "--5",     "+-5",        "5-",
          "(5)", "<0.2", "12%",   "0x10",   "inf",  "-Infinity", "1e999", "#DIV/0!", "2020-01-02", ","}) {
        EXPECT_TRUE(Cell(text).is_text()) << text;
    }
}

TEST(Cell, KnowsTheWordsForAMissingValue) {
    for (const char* text : {"", "NA", "n/a", "#N/A", "NaN", "NULL", "None", "-"}) {
        EXPECT_TRUE(Cell(text).missing) << text;
    }
}

}  // namespace
}  // namespace clarion::io
