#pragma once

#include <clarion/argument.hpp>
#include <clarion/context.hpp>

#include "io/array/array.hpp"

namespace clarion::cli {

/// An array on the device, for one parameter.
class DeviceArray {
public:
    /// `start` outlives this; null means zeros.
    DeviceArray(io::ArrayLayout held, const io::Array* start) : layout(std::move(held)), start_(start) {}
    virtual ~DeviceArray() = default;

    /// Valid while this lives.
    [[nodiscard]] virtual Argument argument() const = 0;

    /// Puts back the values that it started with.
    virtual void restore() const = 0;

    [[nodiscard]] virtual io::Array download() const = 0;

    /// Whether a kernel is seen to have written just past the end.
    [[nodiscard]] virtual bool was_overrun() const { return false; }

    const io::ArrayLayout layout;

protected:
    const io::Array* start_;
};

/// Whether this process is the program of a `clarion check`.
bool is_being_checked();

/// For a pointer to `element`.
std::unique_ptr<DeviceArray> device_buffer(const Context& context, DType element, bool is_written,
                                           io::ArrayLayout layout, const io::Array* start);

/// For an image2d_t. Integers that are `normalised` are for read_imagef and write_imagef.
std::unique_ptr<DeviceArray> device_image(const Context& context, bool normalised, io::ArrayLayout layout,
                                          const io::Array* start);

/// From words such as "linear,repeat,normalized". Throws a UsageError that lists them.
std::shared_ptr<const cl_sampler> device_sampler(const Context& context, const std::string& words);

}  // namespace clarion::cli
