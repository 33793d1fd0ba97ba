#pragma once

#include <optional>

#include "replay/difference.hpp"
#include "replay/recorded_memory.hpp"
#include "replay/rgba_image.hpp"

namespace clarion::replay {

/// One Storage on the device.
class Operand {
public:
    /// `parameter` is the first that takes it.
    Operand(const Context& context, const Storage& held, const Parameter& parameter, bool has_margin);

    /// A recording's. It is compared as by compare_windows().
    Operand(const Storage& held, std::shared_ptr<const RecordedMemory> memory, std::vector<Window> windows);

    [[nodiscard]] Argument argument_for(const Parameter& parameter) const;

    /// Puts back the values that it started with.
    void restore() const;

    [[nodiscard]] base::Array download() const;

    /// Whether a kernel is seen to have written just past the end.
    [[nodiscard]] bool was_overrun() const;

    /// Downloads it. The types may differ; a struct's fields are not known, so its bytes get no tolerance.
    /// Throws an Error if the shapes differ, unless one array is the other flattened.
    [[nodiscard]] Comparison compared_with(const base::Array& wanted, const Tolerance& tolerance) const;

    std::string name;  ///< That parameter's; for a recording, its first window's subject.
    Storage storage;
    std::optional<Expectation> expectation;

private:
    [[nodiscard]] std::vector<std::byte> margin() const;

    bool holds_structs_ = false;
    std::size_t size_;
    Buffer<std::byte> buffer_;
    std::optional<RgbaImage> image_;
    std::shared_ptr<const RecordedMemory> recorded_;
    std::vector<Window> windows_;
};

}  // namespace clarion::replay
