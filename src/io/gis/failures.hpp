#pragma once

#include <cpl_error.h>

#include <string>
#include <string_view>

namespace clarion::io::gdal {

/// Keeps GDAL from printing on this thread while it lives, and holds the first failure that GDAL reports.
class Failures {
public:
    explicit Failures(bool counts_misreads = true) : counts_misreads_(counts_misreads) {
        CPLPushErrorHandlerEx(record, this);
    }
    Failures(const Failures&) = delete;
    Failures& operator=(const Failures&) = delete;
    ~Failures() { CPLPopErrorHandler(); }

    [[nodiscard]] bool any() const { return !first_.empty(); }
    [[nodiscard]] const std::string& first() const { return first_; }

private:
    static void CPL_STDCALL record(CPLErr level, CPLErrorNum, const char* message) {
        auto& self = *static_cast<Failures*>(CPLGetErrorHandlerUserData());
        // GDAL only warns when it makes a number, often 0, out of text.
        const bool misreads = std::string_view(message).find("parsed incompletely") != std::string_view::npos;
        if ((level >= CE_Failure || (misreads && self.counts_misreads_)) && self.first_.empty())
            self.first_ = message;
    }

    bool counts_misreads_;
    std::string first_;
};

}  // namespace clarion::io::gdal
