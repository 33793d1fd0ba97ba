#pragma once

#include <cpl_conv.h>
#include <cpl_error.h>
#include <tiffio.h>

#include "io/image/damage.hpp"

namespace clarion::io::raster {

/// libtiff has one pair of handlers for the process, which libvips and GDAL 3.6 each set once. While this
/// lives they are GDAL's, and otherwise libvips'.
class TiffHandlersForGdal {
public:
    TiffHandlersForGdal() {
        if (depth++ == 0) exchange();
    }
    TiffHandlersForGdal(const TiffHandlersForGdal&) = delete;
    TiffHandlersForGdal& operator=(const TiffHandlersForGdal&) = delete;
    ~TiffHandlersForGdal() {
        if (--depth == 0) exchange();
    }

private:
    static void exchange() {
        idle_for_errors = TIFFSetErrorHandler(idle_for_errors);
        idle_for_warnings = TIFFSetWarningHandler(idle_for_warnings);
    }

    static inline int depth = 0;
    static inline TIFFErrorHandler idle_for_errors = nullptr;
    static inline TIFFErrorHandler idle_for_warnings = nullptr;
};

/// Keeps GDAL from printing on this thread while it lives, and holds its first error or sign of damage.
class Log {
public:
    Log() { CPLPushErrorHandlerEx(keep, &first_); }
    Log(const Log&) = delete;
    Log& operator=(const Log&) = delete;
    ~Log() { CPLPopErrorHandler(); }

    [[nodiscard]] const std::string& fault() const { return first_; }

    /// Throws an Error if there is a fault, or if the call that was logged failed without a word.
    void check_read(const std::filesystem::path& name, bool succeeded = true) const {
        if (!succeeded || !first_.empty())
            fail_to_decode(name, "GDAL", first_.empty() ? "GDAL gave no reason" : first_);
    }

private:
    static void CPL_STDCALL keep(CPLErr level, CPLErrorNum /*number*/, const char* message) {
        auto& first = *static_cast<std::string*>(CPLGetErrorHandlerUserData());
        if (first.empty() && (level >= CE_Failure || tells_of_damage(message)))
            first = std::string(message, std::strcspn(message, "\n"));
    }

    TiffHandlersForGdal handlers_;
    std::string first_;
};

/// While it lives, GDAL neither reads nor writes .aux.xml files.
struct WithoutAuxXml {
    CPLConfigOptionSetter setting{"GDAL_PAM_ENABLED", "NO", false};
};

}  // namespace clarion::io::raster
