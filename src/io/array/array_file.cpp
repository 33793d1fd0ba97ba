#include "io/array/array_file.hpp"

#include <CL/cl_half.h>
#include <fmt/format.h>

#include <cstring>
#include <fstream>

#include "base/file_error.hpp"
#include "base/text.hpp"
#include "io/array/npy.hpp"
#include "io/image/image_output.hpp"

namespace clarion::io {

namespace {

bool is_taken_for_npy(const std::filesystem::path& path) {
    const std::string extension = base::lowercase(path.extension().string());
    std::error_code ignored;
    if (extension == ".npy" || extension == ".npz" || !std::filesystem::is_regular_file(path, ignored))
        return true;
    std::string start(npy_magic.size(), '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == npy_magic;
}

base::ArrayLayout layout_of(const ImageFacts& facts) {
    base::ArrayLayout layout{facts.depth, {facts.shape.height, facts.shape.width}};
    if (facts.shape.channels > 1) layout.shape.push_back(facts.shape.channels);
    return layout;
}

StoredArray read_image(const std::filesystem::path& path) {
    ImageFile file(path);
    if (file.pages().size() > 1)
        base::fail_to("use", path,
                      fmt::format("it has {} pages; split it, or give a .npy file", file.pages().size()));
    StoredArray array{{layout_of(file.pages().front())}, {.image = path}};
    array.bytes.resize(array.byte_count());
    file.read(0, 0, {array.bytes.data(), array.shape[0], array.bytes.size() / array.shape[0]});
    return array;
}

/// Has the metadata of the image that the array came from, while it has that image's type and shape.
class ArrayImage {
public:
    ArrayImage(const base::ArrayLayout& layout, const std::filesystem::path& model,
               const std::filesystem::path& path, const std::filesystem::path& name) {
        const Destination destination{path, image_format_of(name).value(), name};
        if (!model.empty() && layout_of(model_.emplace(model).pages().front()) == layout) {
            output_.emplace(*model_, destination);
            return;
        }
        const base::Shape shape = layout.scalar_shape();
        const DType depth = DType::of(layout.item.scalar);
        if (shape.size() < 2 || shape.size() > 3 || layout.byte_count() == 0 ||
            !ImageSamples::contains(depth)) {
            throw Error(
                fmt::format("'{}' cannot hold {}: an image is (height, width) or (height, width, channels) "
                            "of float32, float64 or integers of up to 32 bits; write a .npy file",
                            name.string(), layout.describe()));
        }
        output_.emplace(ImageShape{shape[1], shape[0], shape.size() == 3 ? shape[2] : 1}, depth, destination);
    }

    ImageOutput* operator->() { return &*output_; }

private:
    std::optional<ImageFile> model_;
    std::optional<ImageOutput> output_;
};

void write_image(const StoredArray& array, const std::filesystem::path& path,
                 const std::filesystem::path& name) {
    ArrayImage image(array, array.metadata.image, path, name);
    const std::size_t height = array.shape[0];
    image->write({array.bytes.data(), height, array.bytes.size() / height});
    if (const std::vector<std::string> lost = image->finish(); !lost.empty())
        throw Error(fmt::format("'{}' cannot hold the {} of '{}'", name.string(), lost.front(),
                                array.metadata.image.string()));
}

}  // namespace

StoredArray read_array(const std::filesystem::path& path) {
    return is_taken_for_npy(path) ? read_npy(path) : read_image(path);
}

bool is_array_file_name(const std::filesystem::path& name) {
    return base::lowercase(name.extension().string()) == ".npy" || image_format_of(name);
}

std::vector<std::string> check_writable(const base::ArrayLayout& layout, const ArrayMetadata& metadata,
                                        const std::filesystem::path& name) {
    if (!image_format_of(name)) return {};
    return ArrayImage(layout, metadata.image, name, name)->parts_left_out();
}

void write_array(const StoredArray& array, const std::filesystem::path& path,
                 const std::filesystem::path& name) {
    if (image_format_of(name)) return write_image(array, path, name);
    std::ofstream file(path, std::ios::binary);
    write_npy(array, file);
    file.close();
    if (!file) base::fail_to("write", name);
}

std::string as_text(const base::Array& array) {
    const base::Shape shape = array.scalar_shape();
    const std::size_t row = array.has_records() ? array.item.size : shape.empty() ? 1 : shape.back();
    std::string text;
    dispatch(array.has_records() ? dtype_of<std::uint8_t> : array.item, [&]<class T>(T value) {
        for (std::size_t i = 0; i < array.bytes.size() / sizeof value; ++i) {
            std::memcpy(&value, &array.bytes[i * sizeof value], sizeof value);
            text += array.item.scalar == Scalar::float16
                        ? fmt::to_string(cl_half_to_float(static_cast<cl_half>(value)))
                        : fmt::to_string(+value);
            text += (i + 1) % row == 0 ? '\n' : ' ';
        }
    });
    return text;
}

}  // namespace clarion::io
