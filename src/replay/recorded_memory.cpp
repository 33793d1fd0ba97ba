#include "replay/recorded_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "captured/names.hpp"
#include "captured/pixels.hpp"
#include "replay/status.hpp"

namespace clarion::replay {

namespace {

cl_mem_flags flags_for(captured::Access access) {
    return access == captured::Access::read_only    ? CL_MEM_READ_ONLY
           : access == captured::Access::write_only ? CL_MEM_WRITE_ONLY
                                                    : CL_MEM_READ_WRITE;
}

cl_int set_memory(cl_kernel kernel, cl_uint index, cl_mem handle) {
    return clSetKernelArg(kernel, index, sizeof(cl_mem), &handle);
}

TextureShape shape_of(const captured::Image& image) {
    const std::vector<std::uint64_t>& sides = image.region;
    switch (image.type) {
        case CL_MEM_OBJECT_IMAGE1D_ARRAY: return {.width = sides[0], .layers = sides[1]};
        case CL_MEM_OBJECT_IMAGE2D: return {sides[0], sides[1]};
        case CL_MEM_OBJECT_IMAGE2D_ARRAY: return {.width = sides[0], .height = sides[1], .layers = sides[2]};
        case CL_MEM_OBJECT_IMAGE3D: return {sides[0], sides[1], sides[2]};
        default: return {sides[0]};
    }
}

class RecordedImage final : public RecordedMemory {
public:
    RecordedImage(const Context& context, const captured::Image& image)
        : texture_(context.texture(shape_of(image), {image.order, image.channel_type},
                                   image.access == captured::Access::read_only    ? Access::read_only
                                   : image.access == captured::Access::write_only ? Access::write_only
                                                                                  : Access::read_write)) {}

    void write(std::span<const std::byte> bytes) const override { texture_.write(bytes); }
    void read(std::span<std::byte> bytes) const override { texture_.read(bytes); }

    cl_int set_as_argument(cl_kernel kernel, cl_uint index, const captured::Argument& /*argument*/) override {
        return set_memory(kernel, index, texture_.handle());
    }

private:
    Texture texture_;
};

/// A Texture has memory of its own.
std::shared_ptr<_cl_mem> image_in(const Context& context, const captured::Image& image, cl_mem buffer) {
    const cl_image_format format{image.order, image.channel_type};
    cl_image_desc description{image.type, image.region[0], image.region[1]};
    if (image.type == CL_MEM_OBJECT_IMAGE2D) description.image_row_pitch = image.row_pitch;
    description.buffer = buffer;
    cl_int status = CL_SUCCESS;
    cl_mem made =
        clCreateImage(context.handle(), flags_for(image.access), &format, &description, nullptr, &status);
    require_success(
        status, "clCreateImage",
        fmt::format("a {} of {}, {}, in a buffer", name_in(captured::image_types, image.type),
                    to_string(PixelFormat{image.order, image.channel_type}), fmt::join(image.region, "x")));
    return {made, clReleaseMemObject};
}

/// One buffer with sub-buffers. Where this device would not take their offsets, arguments that do not overlap
/// get a buffer each.
class RecordedBuffer final : public RecordedMemory {
public:
    RecordedBuffer(const Context& context, std::size_t size, std::vector<captured::Pointer> extents,
                   bool has_margin)
        : context_(context) {
        const std::size_t alignment = context.device().buffer_alignment;
        std::ranges::sort(extents, {}, &captured::Pointer::offset);
        if (std::ranges::all_of(extents, [&](const auto& one) { return one.offset % alignment == 0; }))
            pieces_.push_back({0, size, extents.front().access});
        for (const captured::Pointer& extent : extents) {
            if (pieces_.empty() || extent.offset >= pieces_.back().end)
                pieces_.push_back({extent.offset, extent.offset, extent.access});
            Piece& piece = pieces_.back();
            piece.end = std::max<std::size_t>(piece.end, extent.offset + extent.size);
            if (piece.access != extent.access) piece.access = captured::Access::read_write;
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
        cl_mem buffer =
            views_.emplace_back(view(extent_of(argument).value_or(captured::Pointer{}), image != nullptr))
                .handle();
        return set_memory(
            kernel, index,
            image == nullptr ? buffer : images_.emplace_back(image_in(context_, *image, buffer)).get());
    }

private:
    struct Piece {
        std::size_t begin;
        std::size_t end;
        captured::Access access;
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
        piece.buffer = take_over(made);
    }

    [[nodiscard]] Buffer<std::byte> take_over(cl_mem made) const {
        const std::shared_ptr<_cl_mem> owner(made, clReleaseMemObject);
        return context_.adopt_buffer<std::byte>(made);
    }

    [[nodiscard]] Buffer<std::byte> view(const captured::Pointer& extent, bool is_for_image) const {
        const Piece& piece =
            *std::ranges::find_if(pieces_, [&](const Piece& one) { return extent.offset < one.end; });
        if (extent.size == piece.size() && extent.access == piece.access) return piece.buffer;
        // PoCL 3 makes no image of a sub-buffer.
        if (is_for_image && extent.offset == piece.begin) return piece.buffer;
        const cl_buffer_region region{extent.offset - piece.begin, extent.size};
        const Device& device = context_.device();
        if (region.origin % device.buffer_alignment != 0)
            throw Error(
                fmt::format("two arguments overlap {} bytes apart, but {} starts sub-buffers only at "
                            "multiples of {}",
                            region.origin, device.label(), device.buffer_alignment));
        if (extent.access == piece.access) return piece.buffer.slice(region.origin, region.size);
        // A slice has its buffer's flags, and the checker must see the program's. One is made all the same,
        // since that readies the buffer for sub-buffers, whose release can otherwise crash NVIDIA's driver.
        std::ignore = piece.buffer.slice(0, 1).handle();
        cl_int status = CL_SUCCESS;
        cl_mem made = clCreateSubBuffer(piece.buffer.handle(), flags_for(extent.access),
                                        CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
        require_success(status, "clCreateSubBuffer",
                        fmt::format("{} bytes at {}", region.size, region.origin));
        return take_over(made);
    }

    Context context_;
    std::vector<Piece> pieces_;
    std::vector<Buffer<std::byte>> views_;
    std::vector<std::shared_ptr<_cl_mem>> images_;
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
