#include "base/system/drivers.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "base/text.hpp"

namespace clarion::base {

namespace fs = std::filesystem;

namespace {

struct KnownDriver {
    std::string_view vendor;
    std::string_view library;
    std::string_view icd_file;
};

constexpr std::array known_drivers{
    KnownDriver{"NVIDIA", "libnvidia-opencl.so.1", "nvidia.icd"},
    KnownDriver{"AMD", "libamdocl64.so", "amdocl64.icd"},
    KnownDriver{"Intel", "libintelocl.so", "intel64.icd"},
    KnownDriver{"PoCL", "libpocl.so.2", "pocl.icd"},
};

struct Registration {
    fs::path source;
    std::string library;
};

/// Where the loader looks: OCL_ICD_VENDORS may name a folder, one .icd file or a library.
fs::path vendors_location() {
    fs::path folder = environment("OPENCL_VENDOR_PATH");
    if (folder.empty()) folder = "/etc/OpenCL/vendors";
    const fs::path chosen = environment("OCL_ICD_VENDORS");
    if (chosen.empty()) return folder;
    std::error_code ignored;
    const bool in_folder = !chosen.has_parent_path() && fs::is_regular_file(folder / chosen, ignored);
    return in_folder ? folder / chosen : chosen;
}

Registration read_registration(const fs::path& icd_file) {
    std::ifstream file(icd_file);
    std::string line;
    std::getline(file, line);
    return {icd_file, trim(line)};
}

std::vector<Registration> registrations(const fs::path& location) {
    if (location.extension() == ".icd") return {read_registration(location)};
    if (location.filename().string().find(".so") != std::string::npos) return {{"OCL_ICD_VENDORS", location}};
    std::vector<Registration> found;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(location, ignored)) {
        if (entry.path().extension() == ".icd") found.push_back(read_registration(entry.path()));
    }
    return found;
}

bool is_registered(const KnownDriver& driver, const std::vector<Registration>& registered) {
    const std::string_view stem = driver.library.substr(0, driver.library.find('.'));
    return std::ranges::any_of(
        registered, [&](const Registration& entry) { return entry.library.find(stem) != std::string::npos; });
}

}  // namespace

std::vector<std::string> find_driver_problems(bool has_platform) {
    const fs::path location = vendors_location();
    const std::vector<Registration> registered = registrations(location);
    // The CUDA toolkit's loader joins the folder and the file's name with nothing between.
    const std::string chosen = environment("OCL_ICD_VENDORS");
    std::error_code ignored;
    const bool lacks_slash = fs::is_directory(chosen, ignored) && !chosen.ends_with('/');
    std::vector<std::string> problems;
    for (const auto& [source, library] : registered) {
        if (library.empty()) {
            problems.push_back(fmt::format(
                "{} is empty or unreadable; it must hold the name of a driver's library", source.string()));
        } else if (dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) == nullptr) {
            problems.push_back(fmt::format(
                "the driver {} (from {}) fails to load: {}; reinstall it, or supply what that message misses",
                library, source.string(), dlerror()));
        } else if (!has_platform) {
            problems.push_back(fmt::format(
                "the driver {} (from {}) loads but offers no platform; {}check that its hardware is present, "
                "its kernel module is loaded, and you may open its files in /dev",
                library, source.string(), lacks_slash ? "end OCL_ICD_VENDORS with a slash, or else " : ""));
        }
    }
    for (const KnownDriver& driver : known_drivers) {
        const std::string library(driver.library);
        if (is_registered(driver, registered) || dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr)
            continue;
        if (dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) == nullptr) continue;
        problems.push_back(fmt::format(
            "{}'s driver is installed but not registered in {}; write the line '{}' into a file {} there, "
            "or into a folder of your own with OCL_ICD_VENDORS=FOLDER/",
            driver.vendor, location.string(), library, driver.icd_file));
    }
    return problems;
}

std::string_view how_to_get_a_driver() {
    return "install your GPU vendor's, or PoCL to run on the CPU (Debian and Ubuntu: apt install "
           "pocl-opencl-icd)";
}

}  // namespace clarion::base
