#pragma once

// A kernel's parameters, and arguments for them that are put together at run time.

#include <clarion/device_array.hpp>
#include <clarion/error.hpp>
#include <clarion/texture.hpp>

#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace clarion {

/// A kernel's parameter, as Kernel::parameters() describes it.
struct Parameter {
    // Saved binaries store these numbers: append, never renumber.
    /// How the argument is passed: by value, through an address space, or as an image or a sampler.
    enum class Space : std::uint8_t {
        unknown = 0,
        value = 1,
        global = 2,
        constant = 3,
        local = 4,
        image = 5,
        sampler = 6
    };

    std::string name;
    std::string type_name;  ///< As the driver spells it: "float*", "real".
    Space space = Space::unknown;
    bool is_const = false;           ///< Of what a pointer points to.
    DType type;                      ///< The value's, or the elements', with typedefs resolved.
    std::optional<Access> access{};  ///< An image's, where it is known.

    /// The type as declared, such as "global const float*".
    [[nodiscard]] std::string declared_type() const;

    bool operator==(const Parameter&) const = default;
};

/// A number as a user wrote it, with no type of its own.
using PlainNumber = std::variant<std::int64_t, std::uint64_t, double>;

/// One argument of Kernel::launch(), made from anything that a kernel can be called with. It copies a value,
/// and shares a buffer or a texture.
class Argument {
public:
    /// What an Argument holds.
    enum class Kind { value, buffer, local, null, raw_memory, raw_sampler, texture, sampler };

    /// A value, such as a number, a vector or a struct.
    template <class T>
    Argument(const T& value) : Argument(Kind::value, dtype_of<T>, &value, sizeof(T)) {
        static_assert(!std::is_pointer_v<T> && !std::is_array_v<T> &&
                          (!std::ranges::range<T> || (Element<T> && !std::ranges::view<T>)),
                      "a kernel cannot see host memory: pass a clarion::Buffer, from Context::upload()");
        static_assert(!std::is_same_v<T, bool>, "OpenCL has no bool arguments: pass an int");
        static_assert(Element<T>,
                      "a kernel argument must be a Buffer, a Local or a trivially copyable value");
    }
    /// A buffer, for a `global` or `constant` pointer.
    template <class T>
    Argument(const Buffer<T>& buffer) : Argument(buffer.template as<std::byte>(), dtype_of<T>) {}
    /// A buffer whose element type is known only at run time.
    Argument(const DeviceArray& array) : Argument(array.bytes(), array.dtype()) {
        is_device_scalar_ = array.shape().empty();
    }
    /// Local memory.
    template <class T>
    Argument(const Local<T>& memory) : Argument(local(dtype_of<T>, memory.count)) {}
    /// An image.
    Argument(const Texture& texture) : kind_(Kind::texture), texture_(texture) {}
    /// A sampler.
    Argument(const Sampler& sampler) : Argument(Kind::sampler, {}, &sampler, sizeof sampler) {}
    /// A null pointer.
    Argument(std::nullptr_t) : kind_(Kind::null) {}
    /// A memory object that other code made.
    Argument(cl_mem handle) : Argument(Kind::raw_memory, {}, &handle, sizeof(cl_mem)) {}
    /// A sampler that other code made.
    Argument(cl_sampler handle) : Argument(Kind::raw_sampler, {}, &handle, sizeof(cl_sampler)) {}

    /// A buffer whose bytes stand for elements of `dtype`.
    Argument(Buffer<std::byte> bytes, DType dtype)
        : kind_(Kind::buffer), dtype_(dtype), buffer_(std::move(bytes)) {}

    /// The `dtype.size` bytes at `data`.
    static Argument value(DType dtype, const void* data) { return {Kind::value, dtype, data, dtype.size}; }

    /// As Local<T>{count}. Throws an ArgumentError for a type without a size.
    static Argument local(DType dtype, std::size_t count);

    /// A value of the parameter's own type, from a number for each lane or one for all. Throws an
    /// ArgumentError, which names `call` and `index`, rather than give an integer a double or any type a
    /// number beyond its range.
    static Argument from_numbers(std::string_view call, std::size_t index, const Parameter& parameter,
                                 std::span<const PlainNumber> numbers);

    /// What this Argument holds.
    [[nodiscard]] Kind kind() const noexcept { return kind_; }

    /// The type of the value, or of the elements.
    [[nodiscard]] DType dtype() const noexcept { return dtype_; }

    /// Whether it is a DeviceArray of no dimensions, which map() and reduce() take as a single number.
    [[nodiscard]] bool is_device_scalar() const noexcept { return is_device_scalar_; }

    /// The bytes of a value; empty for a buffer, a texture or local memory.
    [[nodiscard]] std::span<const std::byte> value() const noexcept {
        return std::as_bytes(std::span(value_));
    }
    /// The buffer; empty for the other kinds.
    [[nodiscard]] const Buffer<std::byte>& buffer() const noexcept { return buffer_; }
    /// The texture; empty for the other kinds.
    [[nodiscard]] const Texture& texture() const noexcept { return texture_; }
    /// The sampler; empty for the other kinds.
    [[nodiscard]] std::optional<Sampler> sampler() const noexcept;
    /// The number of elements of local memory; 0 for the other kinds.
    [[nodiscard]] std::size_t local_count() const noexcept { return local_count_; }

private:
    Argument(Kind kind, DType dtype, const void* data, std::size_t size)
        : kind_(kind), dtype_(dtype), value_(static_cast<const char*>(data), size) {}

    Kind kind_;
    DType dtype_;
    std::string value_;  // Unlike a vector, it holds a number without allocating.
    Buffer<std::byte> buffer_;
    Texture texture_;
    std::size_t local_count_ = 0;
    bool is_device_scalar_ = false;
};

/// A launch's argument is not of its parameter's kind or type. A binding can reword the message.
class WrongArgument : public ArgumentError {
public:
    /// The message is `expectation` followed by `rest`.
    WrongArgument(std::size_t index, const std::string& expectation, const std::string& rest)
        : ArgumentError(expectation + rest, CL_INVALID_ARG_VALUE),
          index_(index),
          length_(expectation.size()) {}

    /// The argument's position, from 0.
    [[nodiscard]] std::size_t index() const noexcept { return index_; }

    /// The start of the message, such as "scale(): argument 2 'width' is int (4 bytes), but ".
    [[nodiscard]] std::string expectation() const { return {what(), length_}; }

private:
    std::size_t index_;
    std::size_t length_;
};

}  // namespace clarion
