#pragma once

// A captured launch's storages, made again on a device.

#include <clarion/context.hpp>

#include <optional>

#include "captured/manifest.hpp"

namespace clarion::replay {

/// It follows a buffer that may be written, and shows a write just past the end.
inline constexpr std::size_t margin_bytes = 65536;
inline constexpr std::byte margin_mark{0xA5};

class RecordedMemory {
public:
    virtual ~RecordedMemory() = default;

    // These take all of the storage's bytes, as the capture holds them.
    virtual void write(std::span<const std::byte> bytes) const = 0;
    virtual void read(std::span<std::byte> bytes) const = 0;

    [[nodiscard]] virtual bool was_overrun() const { return false; }

    /// For a Pointer or an Image that names this storage. Gives the status of the call that sets it.
    virtual cl_int set_as_argument(cl_kernel kernel, cl_uint index, const captured::Argument& argument) = 0;
};

/// For a storage of the kind `buffer` or `image`.
std::unique_ptr<RecordedMemory> make_memory_object(const Context& context, const captured::Launch& launch,
                                                   std::size_t storage, bool has_margin);

/// The bytes that a Pointer or an Image shows of its storage. Nothing for other arguments.
std::optional<captured::Pointer> extent_of(const captured::Argument& argument);

}  // namespace clarion::replay
