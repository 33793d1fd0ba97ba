#pragma once

#include <clarion/argument.hpp>

#include <cstdint>

namespace clarion::detail {

/// The values of a type as keys: unsigned integers in the same order, as keys_of() in histogram_bins.cl makes
/// them. -0 comes just before +0, and NaNs lie beyond the infinities.
class KeyOrder {
public:
    explicit KeyOrder(DType dtype);

    /// Of the values that are not NaN.
    [[nodiscard]] std::uint64_t least() const { return least_; }
    [[nodiscard]] std::uint64_t greatest() const { return greatest_; }

    /// What an array holds for this key.
    [[nodiscard]] std::uint64_t bits(std::uint64_t key) const;

    [[nodiscard]] PlainNumber value(std::uint64_t key) const;

private:
    DType dtype_;
    std::uint64_t sign_bit_;
    std::uint64_t least_ = 0;
    std::uint64_t greatest_;
};

double as_double(const PlainNumber& number);

/// As NumPy compares: two integers exactly, and any other pair as doubles.
bool is_less(const PlainNumber& left, const PlainNumber& right);

}  // namespace clarion::detail
