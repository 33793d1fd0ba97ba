#include "session/instrumenting.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/installation.hpp"
#include "base/store.hpp"
#include "channel/environment.hpp"

namespace clarion::session {

namespace {

std::filesystem::path cache_folder(const std::filesystem::path& run_folder) {
    const auto store = base::Store::from_environment();
    if (store && store->create_folder() && access(store->folder().c_str(), R_OK | W_OK | X_OK) == 0)
        return std::filesystem::absolute(store->folder());
    std::filesystem::path folder = run_folder / "cache";
    std::filesystem::create_directory(folder);
    return folder;
}

}  // namespace

std::filesystem::path rewriter_file() {
    return base::parts_folder() / "check_rewriter";
}

Variables instrumenting_variables(const std::vector<std::string>& kernels,
                                  const std::filesystem::path& run_folder) {
    return {
        {channel::variable::cache_folder, cache_folder(run_folder)},
        {channel::variable::rewriter, std::filesystem::exists(rewriter_file()) ? rewriter_file() : ""},
        {channel::variable::kernels, fmt::to_string(fmt::join(kernels, " "))},
        // A program that reloads a binary from its own cache hides the source.
        {"CLARION_NO_CACHE", "1"},
        {"OPENCV_OPENCL_CACHE_ENABLE", "0"},
        {"PYOPENCL_NO_CACHE", "1"},
    };
}

Variables variables_for(const LinesRequest& request, const std::filesystem::path& run_folder) {
    if (!request.is_wanted) return {{channel::variable::warp, ""}};
    Variables variables = instrumenting_variables(request.kernels, run_folder);
    variables[channel::variable::warp] = std::to_string(request.warp.value_or(32));
    return variables;
}

}  // namespace clarion::session
