#include <CL/cl_half.h>
#include <fmt/core.h>

#include <clarion/argument.hpp>

#include <cstring>
#include <limits>

#include "cli/option.hpp"
#include "cli/run/device_array.hpp"

namespace clarion::cli {

namespace {

void require_success(cl_int status, std::string_view call, std::string_view object) {
    if (status != CL_SUCCESS)
        throw Error(fmt::format("{} gave {} for {}", call, status_name(status), object), status);
}

/// 0 where images have none.
cl_channel_type channel_type(Scalar scalar, bool normalised) {
    switch (scalar) {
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

/// Always RGBA, which every device with images has. Missing channels read as OpenCL's own do: (0, 0, 1).
class DeviceImage final : public DeviceArray {
public:
    DeviceImage(const Context& context, bool normalised, io::ArrayLayout held, const io::Array* start)
        : DeviceArray(std::move(held), start), queue_(context.queue_handle()), normalised_(normalised) {
        const io::Shape shape = layout.scalar_shape();
        const cl_image_format format{CL_RGBA, channel_type(layout.item.scalar, normalised)};
        channels_ = shape.size() == 3 ? shape[2] : 1;
        if (shape.size() < 2 || shape.size() > 3 || channels_ > 4 || layout.byte_count() == 0 ||
            format.image_channel_data_type == 0) {
            throw UsageError(fmt::format(
                "an image2d_t is (height, width) or (height, width, 1 to 4 channels), of numbers of "
                "up to 32 bits, but got {}",
                io::describe(layout)));
        }
        region_ = {shape[1], shape[0], 1};
        sample_bytes_ = layout.item.size / layout.item.lanes();
        const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, region_[0], region_[1]};
        cl_int status = CL_SUCCESS;
        image_ = clCreateImage(context.handle(), CL_MEM_READ_WRITE, &format, &description, nullptr, &status);
        require_success(status, "clCreateImage", io::describe(layout));
    }
    DeviceImage(const DeviceImage&) = delete;
    DeviceImage& operator=(const DeviceImage&) = delete;
    ~DeviceImage() override { clReleaseMemObject(image_); }

    [[nodiscard]] Argument argument() const override { return image_; }

    void restore() const override {
        std::vector<std::byte> rgba(pixel_count() * 4 * sample_bytes_);
        const std::size_t own = channels_ * sample_bytes_;
        const std::array<std::byte, sizeof(cl_double16)> one = opaque();
        for (std::size_t i = 0; start_ != nullptr && i < pixel_count(); ++i) {
            std::memcpy(&rgba[(4 * i + 3) * sample_bytes_], one.data(), sample_bytes_);
            std::memcpy(&rgba[4 * i * sample_bytes_], &start_->bytes[i * own], own);
        }
        require_success(clEnqueueWriteImage(queue_, image_, CL_TRUE, origin.data(), region_.data(), 0, 0,
                                            rgba.data(), 0, nullptr, nullptr),
                        "clEnqueueWriteImage", io::describe(layout));
    }

    [[nodiscard]] io::Array download() const override {
        io::Array array{layout, std::vector<std::byte>(pixel_count() * 4 * sample_bytes_)};
        require_success(clEnqueueReadImage(queue_, image_, CL_TRUE, origin.data(), region_.data(), 0, 0,
                                           array.bytes.data(), 0, nullptr, nullptr),
                        "clEnqueueReadImage", io::describe(layout));
        const std::size_t own = channels_ * sample_bytes_;
        for (std::size_t i = 0; i < pixel_count(); ++i)
            std::memmove(&array.bytes[i * own], &array.bytes[4 * i * sample_bytes_], own);
        array.bytes.resize(pixel_count() * own);
        return array;
    }

private:
    static constexpr Range::Sizes origin{};

    [[nodiscard]] std::size_t pixel_count() const { return region_[0] * region_[1]; }

    [[nodiscard]] std::array<std::byte, sizeof(cl_double16)> opaque() const {
        std::array<std::byte, sizeof(cl_double16)> bytes{};
        dispatch(layout.item, [&]<class T>(T one) {
            one = normalised_ && std::is_integral_v<T> ? std::numeric_limits<T>::max() : T{1};
            if (layout.item.scalar == Scalar::float16)
                one = static_cast<T>(cl_half_from_float(1, CL_HALF_RTE));
            std::memcpy(bytes.data(), &one, sizeof one);
        });
        return bytes;
    }

    cl_command_queue queue_;
    bool normalised_;
    std::size_t channels_ = 0;
    std::size_t sample_bytes_ = 0;
    Range::Sizes region_{};
    cl_mem image_ = nullptr;
};

}  // namespace

std::unique_ptr<DeviceArray> device_image(const Context& context, bool normalised, io::ArrayLayout layout,
                                          const io::Array* start) {
    return std::make_unique<DeviceImage>(context, normalised, std::move(layout), start);
}

std::shared_ptr<const cl_sampler> device_sampler(const Context& context, const std::string& words) {
    constexpr std::array<std::pair<std::string_view, cl_addressing_mode>, 4> borders{{
        {"replicate", CL_ADDRESS_CLAMP_TO_EDGE},
        {"zero", CL_ADDRESS_CLAMP},
        {"wrap", CL_ADDRESS_REPEAT},
        {"reflect", CL_ADDRESS_MIRRORED_REPEAT},
    }};
    std::vector<std::string> left = split(words, ',');
    const auto take = [&left](std::string_view word) { return std::erase(left, word) > 0; };
    const bool is_linear = !take("nearest") && take("linear");
    const bool is_normalised = take("normalized");
    const auto* border = std::ranges::find_if(borders, [&](const auto& known) { return take(known.first); });
    const cl_addressing_mode mode = border == borders.end() ? CL_ADDRESS_CLAMP_TO_EDGE : border->second;
    if (!left.empty() || (mode >= CL_ADDRESS_REPEAT && !is_normalised)) {
        reject(
            "a sampler: nearest or linear, then any of ,normalized ,replicate or ,zero; with normalized also "
            ",wrap or ,reflect",
            words);
    }
    cl_int status = CL_SUCCESS;
    cl_sampler sampler = clCreateSampler(context.handle(), is_normalised ? CL_TRUE : CL_FALSE, mode,
                                         is_linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    require_success(status, "clCreateSampler", words);
    return {new cl_sampler(sampler), [](const cl_sampler* held) {
                clReleaseSampler(*held);
                delete held;
            }};
}

}  // namespace clarion::cli
