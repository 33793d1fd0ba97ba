#include "replay/device_image.hpp"

#include <CL/cl_half.h>
#include <fmt/core.h>

#include <cstring>
#include <limits>

#include "replay/status.hpp"

namespace clarion::replay {

namespace {

constexpr Range::Sizes image_origin{};

/// 0 where images have none.
cl_channel_type channel_type(const Storage& storage) {
    const bool normalised = storage.kind == Storage::Kind::normalised_image;
    switch (storage.contents->item.scalar) {
        case Scalar::int8: return normalised ? CL_SNORM_INT8 : CL_SIGNED_INT8;
        case Scalar::uint8: return normalised ? CL_UNORM_INT8 : CL_UNSIGNED_INT8;
        case Scalar::int16: return normalised ? CL_SNORM_INT16 : CL_SIGNED_INT16;
        case Scalar::uint16: return normalised ? CL_UNORM_INT16 : CL_UNSIGNED_INT16;
        case Scalar::int32: return CL_SIGNED_INT32;
        case Scalar::uint32: return CL_UNSIGNED_INT32;
        case Scalar::float16: return CL_HALF_FLOAT;
        case Scalar::float32: return CL_FLOAT;
        default: return 0;
    }
}

}  // namespace

RgbaImage::RgbaImage(const Context& context, const Storage& storage)
    : queue_(context.queue_handle()), storage_(storage) {
    const base::ArrayLayout& layout = *storage.contents;
    const base::Shape shape = layout.scalar_shape();
    const cl_image_format format{CL_RGBA, channel_type(storage)};
    const std::size_t channels = shape.size() == 3 ? shape[2] : 1;
    if (shape.size() < 2 || shape.size() > 3 || channels > 4 || layout.byte_count() == 0 ||
        format.image_channel_data_type == 0) {
        throw ArgumentError(
            fmt::format("an image2d_t is (height, width) or (height, width, 1 to 4 channels), of numbers of "
                        "up to 32 bits, but got {}",
                        layout.describe()));
    }
    region_ = {shape[1], shape[0], 1};
    sample_bytes_ = layout.item.size / layout.item.lanes();
    pixel_bytes_ = channels * sample_bytes_;
    const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, region_[0], region_[1]};
    cl_int status = CL_SUCCESS;
    cl_mem image =
        clCreateImage(context.handle(), CL_MEM_READ_WRITE, &format, &description, nullptr, &status);
    require_success(status, "clCreateImage", layout.describe());
    image_.reset(image, clReleaseMemObject);
}

void RgbaImage::restore() const {
    const base::Array& pixels = *storage_.contents;
    std::vector<std::byte> rgba(region_[0] * region_[1] * 4 * sample_bytes_);
    dispatch(pixels.item, [&]<class T>(T opaque) {
        const bool is_normalised = storage_.kind == Storage::Kind::normalised_image && std::is_integral_v<T>;
        opaque = is_normalised ? std::numeric_limits<T>::max() : T{1};
        if (pixels.item.scalar == Scalar::float16)
            opaque = static_cast<T>(cl_half_from_float(1, CL_HALF_RTE));
        for (std::size_t i = 0; i < pixels.bytes.size() / pixel_bytes_; ++i) {
            std::memcpy(&rgba[(4 * i + 3) * sample_bytes_], &opaque, sizeof opaque);
            std::memcpy(&rgba[4 * i * sample_bytes_], &pixels.bytes[i * pixel_bytes_], pixel_bytes_);
        }
    });
    require_success(clEnqueueWriteImage(queue_, handle(), CL_TRUE, image_origin.data(), region_.data(), 0, 0,
                                        rgba.data(), 0, nullptr, nullptr),
                    "clEnqueueWriteImage", pixels.describe());
}

base::Array RgbaImage::download() const {
    const base::ArrayLayout& layout = *storage_.contents;
    const std::size_t count = region_[0] * region_[1];
    base::Array array{layout, std::vector<std::byte>(count * 4 * sample_bytes_)};
    require_success(clEnqueueReadImage(queue_, handle(), CL_TRUE, image_origin.data(), region_.data(), 0, 0,
                                       array.bytes.data(), 0, nullptr, nullptr),
                    "clEnqueueReadImage", layout.describe());
    for (std::size_t i = 0; i < count; ++i)
        std::memmove(&array.bytes[i * pixel_bytes_], &array.bytes[4 * i * sample_bytes_], pixel_bytes_);
    array.bytes.resize(count * pixel_bytes_);
    return array;
}

std::shared_ptr<_cl_sampler> make_sampler(const Context& context, const Sampler& sampler) {
    cl_int status = CL_SUCCESS;
    cl_sampler made = clCreateSampler(context.handle(), sampler.normalised_coordinates ? CL_TRUE : CL_FALSE,
                                      sampler.addressing, sampler.filter, &status);
    require_success(status, "clCreateSampler", "a sampler");
    return {made, clReleaseSampler};
}

}  // namespace clarion::replay
