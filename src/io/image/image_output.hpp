#pragma once

#include "io/image/image_file.hpp"

namespace clarion::io {

/// An image file that is written from the top down, page after page. It is touched only when rows come.
class ImageOutput {
public:
    /// With the pages, kind of pixels and metadata of `model`, which must outlive it. Throws as check_fits().
    ImageOutput(ImageFile& model, Destination destination);

    /// With no metadata. The last of two or four channels is alpha, of the kind that the format has.
    ImageOutput(const ImageShape& shape, DType depth, Destination destination);

    /// What the model holds and this file will not, such as "georeferencing".
    [[nodiscard]] const std::vector<std::string>& parts_left_out() const { return parts_left_out_; }

    /// Rows of one page, as ImageFile::read() gives them.
    void write(RawRows<const std::byte> rows);

    /// Completes the file, and names what else it turned out not to hold.
    [[nodiscard]] std::vector<std::string> finish();

private:
    ImageFile* model_ = nullptr;
    std::vector<ImageFacts> pages_;
    Destination destination_;
    std::vector<std::string> parts_left_out_;
    std::unique_ptr<Encoder> encoder_;
    std::size_t page_ = 0;
    std::size_t row_ = 0;
};

}  // namespace clarion::io
