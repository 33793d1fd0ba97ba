#pragma once

#include <tiffio.h>

#include <array>
#include <filesystem>
#include <memory>
#include <string>

namespace clarion::io::tiff {

/// An open TIFF that keeps libtiff's first error. The handlers are its own: libvips and GDAL vie for the
/// global ones.
class Handle {
public:
    Handle(const std::filesystem::path& path, const char* mode) {
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep, &error_);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep, nullptr);
        tiff_.reset(TIFFOpenExt(path.c_str(), mode, options.get()));
    }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    /// Null if it could not be opened.
    [[nodiscard]] TIFF* get() const { return tiff_.get(); }

    /// The first since the last call; empty if there was none.
    std::string take_error() { return std::exchange(error_, {}); }

    /// A tag of one number, or its default, or else 0.
    template <class Number>
    [[nodiscard]] Number number(std::uint32_t tag) const {
        Number value = 0;
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }

private:
    static int keep(TIFF* /*tiff*/, void* first, const char* /*module*/, const char* format,
                    va_list arguments) {
        if (auto* error = static_cast<std::string*>(first); error != nullptr && error->empty()) {
            std::array<char, 512> text{};
            std::vsnprintf(text.data(), text.size(), format, arguments);
            *error = text.data();
        }
        return 1;
    }

    std::string error_;
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace clarion::io::tiff
