#include "io/image/raster/later_page.hpp"

#include <fstream>

#include "io/image/raster/offline.hpp"

namespace clarion::io::raster {

namespace {

/// A file in GDAL's memory. What has opened it keeps it beyond this object's life.
class MemoryFile {
public:
    MemoryFile(const char* name, std::string_view bytes) : name_(name) {
        VSILFILE* file = VSIFOpenL(name, "wb");
        VSIFWriteL(bytes.data(), 1, bytes.size(), file);
        VSIFCloseL(file);
    }
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    ~MemoryFile() { VSIUnlink(name_); }

    [[nodiscard]] const char* name() const { return name_; }

private:
    const char* name_;
};

/// A header's second half is the place of the first directory: 4 bytes, or 8 in BigTIFF.
std::string header_leading_to(std::uint64_t directory, const std::filesystem::path& file) {
    std::string header(8, '\0');
    std::ifstream(file, std::ios::binary).read(header.data(), std::ssize(header));
    const bool is_big_endian = header[0] == 'M';
    const std::size_t size = header[is_big_endian ? 3 : 2] == '+' ? 8 : 4;
    header.resize(size);
    for (std::size_t i = 0; i < size; ++i)
        header += static_cast<char>(directory >> 8 * (is_big_endian ? size - 1 - i : i));
    return header;
}

std::string region(const std::string& file, std::uint64_t begin, std::uint64_t end) {
    const std::unique_ptr<char, void (*)(void*)> name(CPLEscapeString(file.c_str(), -1, CPLES_XML), VSIFree);
    return fmt::format(
        "<SubfileRegion><Filename>{0}</Filename><DestinationOffset>{1}</DestinationOffset>"
        "<SourceOffset>{1}</SourceOffset><RegionLength>{2}</RegionLength></SubfileRegion>",
        name.get(), begin, end - begin);
}

}  // namespace

Dataset open_later_page(const ImageSource& source, const TiffPage& page) {
    const std::string header = header_leading_to(page.directory, source.path);
    const std::uint64_t size = std::filesystem::file_size(source.path);
    const MemoryFile start("/vsimem/page-header", header);
    const MemoryFile layout("/vsimem/page-layout",
                            fmt::format("<VSISparseFile><Length>{}</Length>{}{}</VSISparseFile>", size,
                                        region(start.name(), 0, header.size()),
                                        region(local_name(source.path), header.size(), size)));
    return open_dataset(raw_prefix(page.facts) + "/vsisparse/" + layout.name(), tiff_drivers);
}

}  // namespace clarion::io::raster
