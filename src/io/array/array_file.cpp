#include "io/array/array_file.hpp"

#include <fmt/core.h>

#include <fstream>
#include <numeric>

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

ArrayLayout layout_of(const ImageFacts& facts) {
    ArrayLayout layout{facts.depth, {facts.shape.height, facts.shape.width}};
    if (facts.shape.channels > 1) layout.shape.push_back(facts.shape.channels);
    return layout;
}

Array read_image(const std::filesystem::path& path) {
    ImageFile file(path);
    if (file.pages().size() > 1)
        base::fail_to("use", path,
                      fmt::format("it has {} pages; split it, or give a .npy file", file.pages().size()));
    Array array{layout_of(file.pages().front())};
    array.image = path;
    array.bytes.resize(array.byte_count());
    file.read(0, 0, {array.bytes.data(), array.shape[0], array.bytes.size() / array.shape[0]});
    return array;
}

/// Has the metadata of the image that the array came from, while it has that image's type and shape.
class ArrayImage {
public:
    ArrayImage(const ArrayLayout& layout, const std::filesystem::path& path,
               const std::filesystem::path& name) {
        const Destination destination{path, image_format_of(name).value(), name};
        if (!layout.image.empty()) {
            const ArrayLayout same = layout_of(model_.emplace(layout.image).pages().front());
            if (same.item == layout.item && same.shape == layout.shape) {
                output_.emplace(*model_, destination);
                return;
            }
        }
        const Shape shape = layout.scalar_shape();
        const Depth depth{
            layout.item.scalar,
            layout.byte_count() / std::max<std::size_t>(1, std::reduce(shape.begin(), shape.end(),
                                                                       std::size_t{1}, std::multiplies{}))};
        if (shape.size() < 2 || shape.size() > 3 || !with_sample_type(depth, [](auto /*sample*/) {})) {
            throw Error(
                fmt::format("'{}' cannot hold {}: an image is (height, width) or (height, width, channels) "
                            "of float32, float64 or integers of up to 32 bits; write a .npy file",
                            name.string(), describe(layout)));
        }
        output_.emplace(ImageShape{shape[1], shape[0], shape.size() == 3 ? shape[2] : 1}, depth, destination);
    }

    ImageOutput* operator->() { return &*output_; }

private:
    std::optional<ImageFile> model_;
    std::optional<ImageOutput> output_;
};

void write_image(const Array& array, const std::filesystem::path& path, const std::filesystem::path& name) {
    ArrayImage image(array, path, name);
    const std::size_t height = array.shape[0];
    image->write({array.bytes.data(), height, array.bytes.size() / height});
    if (const std::vector<std::string> lost = image->finish(); !lost.empty())
        throw Error(fmt::format("'{}' cannot hold the {} of '{}'", name.string(), lost.front(),
                                array.image.string()));
}

}  // namespace

Array read_array(const std::filesystem::path& path) {
    return is_taken_for_npy(path) ? read_npy(path) : read_image(path);
}

bool is_array_file_name(const std::filesystem::path& name) {
    return base::lowercase(name.extension().string()) == ".npy" || image_format_of(name);
}

std::vector<std::string> check_writable(const ArrayLayout& layout, const std::filesystem::path& name) {
    if (!image_format_of(name)) return {};
    return ArrayImage(layout, name, name)->parts_left_out();
}

void write_array(const Array& array, const std::filesystem::path& path, const std::filesystem::path& name) {
    if (image_format_of(name)) return write_image(array, path, name);
    std::ofstream file(path, std::ios::binary);
    write_npy(array, file);
    file.close();
    if (!file) base::fail_to("write", name);
}

}  // namespace clarion::io
