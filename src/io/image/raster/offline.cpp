#include "io/image/raster/offline.hpp"

#include <cpl_http.h>
#include <gdal_priv.h>
#include <ogr_srs_api.h>

#include <list>

namespace clarion::io::raster {

namespace {

void keep_only_listed_drivers() {
    GDALAllRegister();
    GDALDriverManager* drivers = GetGDALDriverManager();
    for (int i = drivers->GetDriverCount() - 1; i >= 0; --i) {
        GDALDriver* driver = drivers->GetDriver(i);
        const auto is_in = [&](const auto& list) {
            return CSLFindString(list.data(), driver->GetDescription()) >= 0;
        };
        // Left alive, since some drivers share what they would free.
        if (!is_in(tiff_drivers) && !is_in(grid_drivers) && !is_in(picture_drivers))
            drivers->DeregisterDriver(driver);
    }
}

/// Puts a file system that holds nothing in the place of each that is not in memory or made of parts of
/// files.
void empty_virtual_file_systems() {
    static std::list<std::string> prefixes{
        "/vsicurl?"};  // GDAL keeps the pointers, and does not list this one.
    const CPLStringList listed(VSIGetFileSystemsPrefixes());
    for (int i = 0; i < listed.size(); ++i) {
        if (const std::string_view prefix = listed[i];
            prefix != "/vsimem/" && prefix != "/vsisubfile/" && prefix != "/vsisparse/")
            prefixes.emplace_back(prefix);
    }
    VSIFilesystemPluginCallbacksStruct* nothing = VSIAllocFilesystemPluginCallbacksStruct();
    nothing->stat = [](void*, const char*, VSIStatBufL*, int) { return -1; };
    nothing->open = [](void*, const char*, const char*) -> void* { return nullptr; };
    for (const std::string& prefix : prefixes) VSIInstallPluginHandler(prefix.c_str(), nothing);
    VSIFreeFilesystemPluginCallbacksStruct(nothing);
}

CPLHTTPResult* refuse_request(const char* /*url*/, CSLConstList /*options*/, GDALProgressFunc /*progress*/,
                              void* /*progress_data*/, CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/,
                              void* /*user_data*/) {
    auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup("Clarion does not use the network");
    return result;
}

}  // namespace

void start_gdal_offline() {
    keep_only_listed_drivers();
    empty_virtual_file_systems();
    CPLHTTPSetFetchCallback(refuse_request, nullptr);
    OSRSetPROJEnableNetwork(FALSE);
}

std::string local_name(const std::filesystem::path& path) {
    // GDAL gives a meaning to starts such as "GTIFF_RAW:" and "/vsicurl/".
    const std::string name = std::filesystem::absolute(path).string();
    return name.starts_with("/vsi") ? "/." + name : name;
}

}  // namespace clarion::io::raster
