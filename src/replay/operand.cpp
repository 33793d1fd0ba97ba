#include "replay/operand.hpp"

#include <CL/cl_half.h>
#include <fmt/core.h>

#include <cstring>

namespace clarion::replay {

namespace {

constexpr std::size_t margin_bytes = 65536;
constexpr std::byte margin_mark{0xA5};

/// An array's scalars in a type that the host has: a record's bytes, or halves as floats in `widened`.
AnySpan host_numbers(const base::Array& array, std::vector<float>& widened) {
    const DType lane = array.has_records() ? dtype_of<std::uint8_t> : DType::of(array.item.scalar);
    if (lane.scalar != Scalar::float16) return {lane, array.bytes.data(), array.bytes.size() / lane.size};
    for (std::size_t at = 0; at < array.bytes.size(); at += sizeof(cl_half)) {
        cl_half half = 0;
        std::memcpy(&half, &array.bytes[at], sizeof half);
        widened.push_back(cl_half_to_float(half));
    }
    return {dtype_of<float>, widened.data(), widened.size()};
}

base::Shape without_ones(base::Shape shape) {
    std::erase(shape, 1);
    return shape;
}

}  // namespace

Operand::Operand(const Context& context, const Storage& held, const Parameter& parameter, bool has_margin)
    : name(parameter.name),
      storage(held),
      holds_structs_(parameter.type.scalar == Scalar::record),
      size_(held.contents->byte_count()) {
    if (const std::size_t given = held.contents->bytes.size(); given != 0 && given != size_)
        throw ArgumentError(
            fmt::format("'{}' is {}, but has {} bytes", name, held.contents->describe(), given));
    has_margin = has_margin && !held.is_read_only && size_ + margin_bytes <= context.device().max_allocation;
    if (held.kind == Storage::Kind::buffer) {
        buffer_ = context.allocate<std::byte>(size_ + (has_margin ? margin_bytes : 0));
    } else {
        image_.emplace(context, held);
    }
}

Argument Operand::argument_for(const Parameter& parameter) const {
    return image_ ? Argument(image_->handle()) : Argument(buffer_, parameter.type);
}

void Operand::restore() const {
    if (image_) return image_->restore();
    if (storage.contents->bytes.empty()) {
        buffer_.fill({});
    } else {
        buffer_.write(storage.contents->bytes);
    }
    buffer_.write(margin(), size_);
}

base::Array Operand::download() const {
    if (image_) return image_->download();
    base::Array array{*storage.contents, std::vector<std::byte>(size_)};
    buffer_.read(array.bytes);
    return array;
}

std::vector<std::byte> Operand::margin() const {
    return std::vector<std::byte>(buffer_.size() - size_, margin_mark);
}

bool Operand::was_overrun() const {
    if (image_) return false;
    std::vector<std::byte> found = margin();
    buffer_.read(found, size_);
    return found != margin();
}

Comparison Operand::compared_with(const base::Array& wanted, Tolerance tolerance) const {
    const base::Array actual = download();
    std::array<std::vector<float>, 2> widened;
    const AnySpan got = host_numbers(actual, widened[0]);
    const AnySpan expected = host_numbers(wanted, widened[1]);
    const base::Shape ours = without_ones(actual.scalar_shape());
    const base::Shape theirs = without_ones(wanted.scalar_shape());
    const bool has_records = actual.has_records() || wanted.has_records();
    if (got.size != expected.size || (!has_records && ours.size() > 1 && theirs.size() > 1 && ours != theirs))
        throw Error(
            fmt::format("the result is {}, but the reference is {}", actual.describe(), wanted.describe()));
    if (actual.item.scalar == Scalar::float16) tolerance.ulps <<= 13U;  // The bits that a float has more.
    const bool by_bytes = holds_structs_ || wanted.has_records();
    Comparison found = compare(got, expected, by_bytes ? Tolerance{} : tolerance);
    if (by_bytes) found.summary += "; structs are compared byte by byte, with no tolerance";
    return found;
}

}  // namespace clarion::replay
