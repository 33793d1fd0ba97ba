#include "replay/recorded_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "captured/names.hpp"
#include "captured/pixels.hpp"
#include "replay/status.hpp"

namespace clarion::replay {

namespace {

using captured::Access;
using MemoryHandle = std::shared_ptr<_cl_mem>;

cl_mem_flags flags_for(Access access) {
    return access == Access::read_only    ? CL_MEM_READ_ONLY
           : access == Access::write_only ? CL_MEM_WRITE_ONLY
                                          : CL_MEM_READ_WRITE;
}

cl_int set_memory(cl_kernel kernel, cl_uint index, const MemoryHandle& memory) {
    cl_mem handle = memory.get();
    return clSetKernelArg(kernel, index, sizeof(cl_mem), &handle);
}

MemoryHandle make_image(const Context& context, const captured::Image& image, cl_mem buffer) {
    const cl_image_format format{image.order, image.channel_type};
    cl_image_desc description{image.type, image.region[0]};
    const bool is_list_of_rows = image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    (is_list_of_rows ? description.image_array_size : description.image_height) = image.region[1];
    if (image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY) description.image_array_size = image.region[2];
    if (image.type == CL_MEM_OBJECT_IMAGE3D) description.image_depth = image.region[2];
    if (image.type == CL_MEM_OBJECT_IMAGE2D)
        description.image_row_pitch = buffer == nullptr ? 0 : image.row_pitch;
    description.buffer = buffer;
    cl_int status = CL_SUCCESS;
    cl_mem made =
        clCreateImage(context.handle(), flags_for(image.access), &format, &description, nullptr, &status);
    require_success(status, "clCreateImage",
                    fmt::format("a {} of {} and {}, {}{}", name_in(captured::image_types, image.type),
                                name_in(captured::channel_orders(), image.order),
                                name_in(captured::channel_types(), image.channel_type),
                                fmt::join(image.region, "x"), buffer == nullptr ? "" : ", in a buffer"));
    return {made, clReleaseMemObject};
}

class RecordedImage final : public RecordedMemory {
public:
    RecordedImage(const Context& context, const captured::Image& image)
        : context_(context),
          region_{image.region[0], image.region[1], image.region[2]},
          image_(make_image(context, image, nullptr)) {}

    void write(std::span<const std::byte> bytes) const override {
        require_success(clEnqueueWriteImage(context_.queue_handle(), image_.get(), CL_TRUE, origin.data(),
                                            region_.data(), 0, 0, bytes.data(), 0, nullptr, nullptr),
                        "clEnqueueWriteImage", "an image");
    }

    void read(std::span<std::byte> bytes) const override {
        require_success(clEnqueueReadImage(context_.queue_handle(), image_.get(), CL_TRUE, origin.data(),
                                           region_.data(), 0, 0, bytes.data(), 0, nullptr, nullptr),
                        "clEnqueueReadImage", "an image");
    }

    cl_int set_as_argument(cl_kernel kernel, cl_uint index, const captured::Argument& /*argument*/) override {
        return set_memory(kernel, index, image_);
    }

private:
    static constexpr Range::Sizes origin{};

    Context context_;
    Range::Sizes region_;
    MemoryHandle image_;
};

/// One buffer with sub-buffers. Where this device would not take their offsets, arguments that do not overlap
/// get a buffer each.
class RecordedBuffer final : public RecordedMemory {
public:
    RecordedBuffer(const Context& context, std::size_t size, std::vector<captured::Pointer> extents,
                   bool has_margin)
        : context_(context) {
        cl_uint bits = 0;
        clGetDeviceInfo(context.device().handle, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, nullptr);
        alignment_ = std::max(bits / 8, 1U);
        std::ranges::sort(extents, {}, &captured::Pointer::offset);
        if (std::ranges::all_of(extents, [&](const auto& one) { return one.offset % alignment_ == 0; }))
            pieces_.push_back({0, size, extents.front().access});
        for (const captured::Pointer& extent : extents) {
            if (pieces_.empty() || extent.offset >= pieces_.back().end)
                pieces_.push_back({extent.offset, extent.offset, extent.access});
            Piece& piece = pieces_.back();
            piece.end = std::max<std::size_t>(piece.end, extent.offset + extent.size);
            if (piece.access != extent.access) piece.access = Access::read_write;
        }
        for (Piece& piece : pieces_) allocate(piece, has_margin);
    }

    void write(std::span<const std::byte> bytes) const override {
        for (const Piece& piece : pieces_) {
            piece.buffer.write(bytes.subspan(piece.begin, piece.size()));
            piece.buffer.write(piece.margin(), piece.size());
        }
    }

    void read(std::span<std::byte> bytes) const override {
        for (const Piece& piece : pieces_) piece.buffer.read(bytes.subspan(piece.begin, piece.size()));
    }

    [[nodiscard]] bool was_overrun() const override {
        return std::ranges::any_of(pieces_, [](const Piece& piece) {
            std::vector<std::byte> found = piece.margin();
            piece.buffer.read(found, piece.size());
            return found != piece.margin();
        });
    }

    cl_int set_as_argument(cl_kernel kernel, cl_uint index, const captured::Argument& argument) override {
        const auto* image = std::get_if<captured::Image>(&argument.given);
        const MemoryHandle buffer = view(extent_of(argument).value_or(captured::Pointer{}), image != nullptr);
        return set_memory(
            kernel, index,
            image == nullptr ? buffer : images_.emplace_back(make_image(context_, *image, buffer.get())));
    }

private:
    struct Piece {
        std::size_t begin;
        std::size_t end;
        Access access;
        MemoryHandle handle{};
        Buffer<std::byte> buffer{};

        [[nodiscard]] std::size_t size() const { return end - begin; }
        [[nodiscard]] std::vector<std::byte> margin() const {
            return std::vector<std::byte>(buffer.size() - size(), margin_mark);
        }
    };

    void allocate(Piece& piece, bool has_margin) const {
        const bool has_room = piece.size() + margin_bytes <= context_.device().max_allocation;
        cl_int status = CL_SUCCESS;
        cl_mem made =
            clCreateBuffer(context_.handle(), flags_for(piece.access),
                           piece.size() + (has_margin && has_room ? margin_bytes : 0), nullptr, &status);
        require_success(status, "clCreateBuffer", fmt::format("{} bytes", piece.size()));
        piece.handle.reset(made, clReleaseMemObject);
        piece.buffer = context_.adopt_buffer<std::byte>(made);
    }

    MemoryHandle view(const captured::Pointer& extent, bool is_for_image) {
        const Piece& piece =
            *std::ranges::find_if(pieces_, [&](const Piece& one) { return extent.offset < one.end; });
        if (extent.size == piece.size() && extent.access == piece.access) return piece.handle;
        // PoCL 3 makes no image of a sub-buffer.
        if (is_for_image && extent.offset == piece.begin) return piece.handle;
        MemoryHandle& known = sub_buffers_[{extent.offset, extent.size, extent.access}];
        if (known) return known;
        const cl_buffer_region region{extent.offset - piece.begin, extent.size};
        if (region.origin % alignment_ != 0)
            throw Error(
                fmt::format("two arguments overlap {} bytes apart, but {} starts sub-buffers only at "
                            "multiples of {}",
                            region.origin, context_.device().label(), alignment_));
        cl_int status = CL_SUCCESS;
        cl_mem made = clCreateSubBuffer(piece.handle.get(), flags_for(extent.access),
                                        CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
        require_success(status, "clCreateSubBuffer",
                        fmt::format("{} bytes at {}", region.size, region.origin));
        known.reset(made, clReleaseMemObject);
        return known;
    }

    Context context_;
    std::size_t alignment_;
    std::vector<Piece> pieces_;
    std::map<std::tuple<std::size_t, std::size_t, Access>, MemoryHandle> sub_buffers_;
    std::vector<MemoryHandle> images_;
};

}  // namespace

std::unique_ptr<RecordedMemory> make_memory_object(const Context& context, const captured::Launch& launch,
                                                   std::size_t storage, bool has_margin) {
    std::vector<captured::Pointer> extents;
    for (const captured::Argument& argument : launch.arguments) {
        const auto extent = extent_of(argument);
        if (!extent || extent->storage != storage) continue;
        if (launch.storages[storage].kind == captured::Storage::Kind::image)
            return std::make_unique<RecordedImage>(context, std::get<captured::Image>(argument.given));
        extents.push_back(*extent);
    }
    return std::make_unique<RecordedBuffer>(context, launch.storages[storage].size, extents, has_margin);
}

std::optional<captured::Pointer> extent_of(const captured::Argument& argument) {
    if (const auto* pointer = std::get_if<captured::Pointer>(&argument.given)) return *pointer;
    const auto* image = std::get_if<captured::Image>(&argument.given);
    if (image == nullptr) return std::nullopt;
    return captured::Pointer{image->storage, image->offset,
                             row_pitch_of(*image) * image->region[1] * image->region[2], image->access};
}

}  // namespace clarion::replay
