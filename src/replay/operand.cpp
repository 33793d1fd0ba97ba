#include "replay/operand.hpp"

#include <fmt/core.h>

namespace clarion::replay {

namespace {

/// A record counts as its bytes.
Scalar scalar_of(const base::Array& array) {
    return array.has_records() ? Scalar::uint8 : array.item.scalar;
}

std::size_t scalar_count(const base::Array& array) {
    return array.bytes.size() / DType::of(scalar_of(array)).size;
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

Operand::Operand(const Storage& held, std::shared_ptr<const RecordedMemory> memory,
                 std::vector<Window> windows)
    : name(windows.empty() ? "SVM" : windows.front().subject),
      storage(held),
      size_(held.contents->byte_count()),
      recorded_(std::move(memory)),
      windows_(std::move(windows)) {}

Argument Operand::argument_for(const Parameter& parameter) const {
    return image_ ? Argument(image_->texture()) : Argument(buffer_, parameter.type);
}

void Operand::restore() const {
    if (storage.is_left_unwritten) return;
    if (recorded_) return recorded_->write(storage.contents->bytes);
    if (image_) return image_->restore();
    if (storage.contents->bytes.empty()) {
        buffer_.fill({});
    } else {
        buffer_.write(storage.contents->bytes);
    }
    buffer_.write(margin(), size_);
}

base::Array Operand::download() const {
    if (recorded_) {
        base::Array array = *storage.contents;
        recorded_->read(array.bytes);
        return array;
    }
    if (image_) return image_->download();
    base::Array array{*storage.contents, std::vector<std::byte>(size_)};
    buffer_.read(array.bytes);
    return array;
}

std::vector<std::byte> Operand::margin() const {
    return std::vector<std::byte>(buffer_.size() - size_, margin_mark);
}

bool Operand::was_overrun() const {
    if (recorded_) return recorded_->was_overrun();
    if (image_) return false;
    std::vector<std::byte> found = margin();
    buffer_.read(found, size_);
    return found != margin();
}

Comparison Operand::compared_with(const base::Array& wanted, const Tolerance& tolerance) const {
    base::Array actual = download();
    if (recorded_) return compare_windows(std::move(actual.bytes), wanted.bytes, windows_, tolerance);
    const base::Shape ours = without_ones(actual.scalar_shape());
    const base::Shape theirs = without_ones(wanted.scalar_shape());
    const bool has_records = actual.has_records() || wanted.has_records();
    if (scalar_count(actual) != scalar_count(wanted) ||
        (!has_records && ours.size() > 1 && theirs.size() > 1 && ours != theirs))
        throw Error(
            fmt::format("the result is {}, but the reference is {}", actual.describe(), wanted.describe()));
    const bool by_bytes = holds_structs_ || wanted.has_records();
    Comparison found = compare_numbers(scalar_of(actual), actual.bytes, scalar_of(wanted), wanted.bytes,
                                       by_bytes ? Tolerance{} : tolerance);
    if (by_bytes) found.summary += "; structs are compared byte by byte, with no tolerance";
    return found;
}

}  // namespace clarion::replay
