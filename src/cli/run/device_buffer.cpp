#include <algorithm>

#include "base/text.hpp"
#include "channel/environment.hpp"
#include "cli/run/device_array.hpp"

namespace clarion::cli {

namespace {

constexpr std::size_t margin_bytes = 65536;
constexpr std::byte margin_mark{0xA5};

/// A marked margin follows the values, since a wrong SHAPE or --global would otherwise go unnoticed.
class DeviceBuffer final : public DeviceArray {
public:
    DeviceBuffer(const Context& context, DType element, bool is_written, io::ArrayLayout held,
                 const io::Array* start)
        : DeviceArray(std::move(held), start), element_(element), size_(layout.byte_count()) {
        // The checker must see the true bounds.
        const bool has_margin =
            is_written && !is_being_checked() && size_ + margin_bytes <= context.device().max_allocation;
        buffer_ = context.allocate<std::byte>(size_ + (has_margin ? margin_bytes : 0));
    }

    [[nodiscard]] Argument argument() const override { return {buffer_, element_}; }

    void restore() const override {
        if (start_ != nullptr) {
            buffer_.write(start_->bytes);
        } else {
            buffer_.fill({});
        }
        buffer_.write(margin(), size_);
    }

    [[nodiscard]] io::Array download() const override {
        io::Array array{layout, std::vector<std::byte>(size_)};
        buffer_.read(array.bytes);
        return array;
    }

    [[nodiscard]] bool was_overrun() const override {
        std::vector<std::byte> found = margin();
        buffer_.read(found, size_);
        return found != margin();
    }

private:
    [[nodiscard]] std::vector<std::byte> margin() const {
        return std::vector<std::byte>(buffer_.size() - size_, margin_mark);
    }

    DType element_;
    std::size_t size_;
    Buffer<std::byte> buffer_;
};

}  // namespace

bool is_being_checked() {
    return !base::environment(channel::variable::run_folder).empty();
}

std::unique_ptr<DeviceArray> device_buffer(const Context& context, DType element, bool is_written,
                                           io::ArrayLayout layout, const io::Array* start) {
    return std::make_unique<DeviceBuffer>(context, element, is_written, std::move(layout), start);
}

}  // namespace clarion::cli
