#include "ops/histogram/keys.hpp"

#include <CL/cl_half.h>

#include <bit>
#include <utility>

namespace clarion::detail {

KeyOrder::KeyOrder(DType dtype)
    : dtype_(dtype), sign_bit_(std::uint64_t{1} << (8 * dtype.size - 1)), greatest_(2 * sign_bit_ - 1) {
    if (!dtype.is_floating()) return;
    // Each sign has a NaN for every fraction but 0.
    const unsigned fraction_bits = dtype.size == 2 ? 10 : dtype.size == 4 ? 23 : 52;
    least_ = (std::uint64_t{1} << fraction_bits) - 1;
    greatest_ -= least_;
}

std::uint64_t KeyOrder::bits(std::uint64_t key) const {
    if (dtype_.is_floating() && key < sign_bit_) return key ^ (2 * sign_bit_ - 1);
    return dtype_.is_floating() || dtype_.is_signed_integer() ? key ^ sign_bit_ : key;
}

PlainNumber KeyOrder::value(std::uint64_t key) const {
    switch (dtype_.scalar) {
        case Scalar::float16: return cl_half_to_float(static_cast<cl_half>(bits(key)));
        case Scalar::float32: return std::bit_cast<float>(static_cast<std::uint32_t>(bits(key)));
        case Scalar::float64: return std::bit_cast<double>(bits(key));
        default: break;
    }
    if (dtype_.is_signed_integer()) return static_cast<std::int64_t>(key - sign_bit_);
    return key;
}

double as_double(const PlainNumber& number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

bool is_less(const PlainNumber& left, const PlainNumber& right) {
    return std::visit(
        []<class Left, class Right>(Left a, Right b) {
            if constexpr (std::is_integral_v<Left> && std::is_integral_v<Right>) {
                return std::cmp_less(a, b);
            } else {
                return static_cast<double>(a) < static_cast<double>(b);
            }
        },
        left, right);
}

}  // namespace clarion::detail
