#include "intercept/shim/loader_search.hpp"

#include <dlfcn.h>
#include <fnmatch.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "channel/environment.hpp"
#include "channel/parts.hpp"

namespace clarion::intercept {

namespace fs = std::filesystem;

namespace {

bool needs(const link_map& module, const fs::path& library) {
    ElfW(Addr) names = 0;
    for (const auto* entry = module.l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == DT_STRTAB) names = entry->d_un.d_ptr;
    }
    if (names == 0) return false;
    // A dynamic section that is read-only has not been relocated.
    if (names < module.l_addr) names += module.l_addr;
    const auto* text = reinterpret_cast<const char*>(names);  // NOLINT(performance-no-int-to-ptr)
    for (const auto* entry = module.l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == DT_NEEDED && library == text + entry->d_un.d_val) return true;
    }
    return false;
}

/// The first module that links the library; if none does, it was opened by the one that calls it.
link_map* module_that_asked_for(const fs::path& library, const void* first_caller) {
    link_map* program = nullptr;
    dlinfo(dlopen(nullptr, RTLD_LAZY), RTLD_DI_LINKMAP, &program);
    for (link_map* module = program; module != nullptr; module = module->l_next) {
        if (needs(*module, library)) return module;
    }
    Dl_info symbol{};
    void* caller = nullptr;
    return dladdr1(first_caller, &symbol, &caller, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(caller)
                                                                         : program;
}

/// RPATH, LD_LIBRARY_PATH and RUNPATH, then the system's folders.
std::vector<std::string> search_path_of(link_map* module) {
    Dl_serinfo size{};
    if (dlinfo(module, RTLD_DI_SERINFOSIZE, &size) != 0) return {};
    std::vector<Dl_serinfo> storage(size.dls_size / sizeof size + 1, size);
    if (dlinfo(module, RTLD_DI_SERINFO, storage.data()) != 0) return {};
    const Dl_serpath* entries = storage.front().dls_serpath;
    std::vector<std::string> folders(size.dls_cnt);
    for (std::string& folder : folders) folder = entries++->dls_name;
    return folders;
}

bool is_system_folder(const std::string& folder) {
    return fnmatch("?(/usr)/lib?(64|/*-linux-*)", folder.c_str(), FNM_EXTMATCH) == 0;
}

}  // namespace

std::vector<fs::path> loader_candidates(const fs::path& name, const void* first_caller) {
    std::vector<std::string> folders = search_path_of(module_that_asked_for(name, first_caller));

    // ld.so.cache comes before the system's folders, which end the list. One that repeats was also asked for.
    auto system = folders.end();
    while (system != folders.begin() && is_system_folder(system[-1]) &&
           std::find(system, folders.end(), system[-1]) == folders.end()) {
        --system;
    }
    const char* usual = std::getenv(channel::variable::usual_loader);
    if (usual != nullptr) folders.insert(system, fs::path(usual).parent_path());

    std::vector<fs::path> files(folders.begin(), folders.end());
    for (fs::path& file : files) file /= name;
    if (usual != nullptr) files.emplace_back(usual);
    std::erase_if(files, [](const fs::path& file) {
        std::error_code ignored;
        return !fs::exists(file, ignored) || channel::is_shim(file);
    });
    return files;
}

}  // namespace clarion::intercept
