#include "cli/blur/files.hpp"

#include <fmt/core.h>

#include "base/file_error.hpp"
#include "base/text.hpp"
#include "cli/common/console.hpp"
#include "cli/common/progress_bar.hpp"
#include "io/blur/pages.hpp"
#include "io/image/nodata_sample.hpp"

namespace clarion::cli {

namespace {

Alpha alpha_for(const io::ImageFacts& page, std::optional<Alpha> chosen, const BlurTarget& target) {
    // Premultiplied colours have their weights already.
    if (!page.alpha_band || page.is_premultiplied || chosen == Alpha::independent) return Alpha::independent;
    if (page.depth.is_signed_integer() || page.depth == dtype_of<std::uint32_t>) {
        throw Error(fmt::format("the alpha of '{}' is {}, and cannot be a weight; pass --alpha independent",
                                target.input.string(),
                                page.depth.is_signed_integer() ? "signed" : "a 32-bit integer"));
    }
    return Alpha::weighted;
}

io::ImageFormat format_for(const BlurTarget& target) {
    if (const auto format = io::image_format_of(target.output)) return *format;
    throw Error(fmt::format("cannot write '{}': a result's name ends in {}; choose one with --format",
                            target.output.string(), io::image_extensions));
}

/// After libvips, whose libraries are then searched for each symbol, PoCL takes 20 ms longer to load.
void load_drivers() try { platforms(); } catch (const Error&) {
    return;  // It is told of once the file has proved good.
}

/// One run of the command over its files.
class FileBlur {
public:
    FileBlur(const BlurOptions& filter, const FileChoices& choices, const ComputeOptions& compute)
        : filter_(filter), choices_(choices), compute_(compute), report_(compute) {}

    void run_one(const BlurTarget& target) {
        OutputFile output(target.output);
        load_drivers();
        io::ImageFile image(target.input);
        const auto validation = write(target, image, output, ProgressBar("blurring").progress());
        if (validation) tell("validated: " + *validation);
        report_.finish();
        output.commit();
    }

    void run_many(const std::vector<BlurTarget>& targets) {
        devices();  // Having none is no file's fault.
        ProgressBar bar("blurring " + base::count_of(targets.size(), "file"));
        const Progress overall = bar.progress();
        std::size_t failures = 0;
        for (std::size_t done = 0; done < targets.size(); ++done) {
            const Progress progress = [&](double share) {
                overall((static_cast<double>(done) + share) / static_cast<double>(targets.size()));
            };
            if (!try_to_write(targets[done], progress)) ++failures;
        }
        report_.finish();
        if (failures > 0) throw Error(fmt::format("{} of {} files failed", failures, targets.size()));
    }

private:
    /// Started only when needed, so that a bad header is refused without the wait.
    const DeviceGroup& devices() {
        if (!devices_) report_.watch(devices_.emplace(compute_.choose_devices()));
        return *devices_;
    }

    std::optional<std::string> write(const BlurTarget& target, io::ImageFile& image, const OutputFile& output,
                                     const Progress& progress) {
        check_is_no_sidecar(target.input, target.output);
        if (choices_.sets_nodata) image.set_nodata(filter_.nodata);
        io::ImageOutput result(image, {output.path(), format_for(target), target.output});
        std::vector<BlurOptions> filters;
        for (const io::ImageFacts& page : image.pages()) {
            BlurOptions& filter = filters.emplace_back(filter_);
            filter.alpha = alpha_for(page, choices_.alpha, target);
            filter.nodata = page.nodata ? io::as_sample(*page.nodata, page.depth) : std::nullopt;
            // A file's own value that its samples cannot take marks none of them.
            if (choices_.sets_nodata && page.nodata && !filter.nodata) {
                throw Error(
                    fmt::format("--nodata: no sample of '{}' can be {}; leave it out, or give another value",
                                target.input.string(), *page.nodata));
            }
        }
        check_losses(result.parts_left_out(), target.input, target.output);
        auto validation = io::blur_pixels({devices(), image, result, filters, compute_.validate, progress});
        check_losses(result.finish(), target.input, target.output);
        return validation;
    }

    bool try_to_write(const BlurTarget& target, const Progress& progress) {
        const std::string name = fmt::format("'{}'", target.input.string());
        try {
            io::ImageFile image(target.input);
            OutputFile output(target.output);
            if (const auto validation = write(target, image, output, progress))
                tell(fmt::format("validated {}: {}", name, *validation));
            output.commit();
            return true;
        } catch (const std::bad_alloc&) {
            tell(fmt::format("{} needs more memory than is free", name));
        } catch (const std::exception& error) {
            const std::string_view message = error.what();
            tell(message.find(name) != std::string_view::npos ? message
                                                              : fmt::format("{}: {}", name, message));
        }
        return false;
    }

    const BlurOptions& filter_;
    FileChoices choices_;
    const ComputeOptions& compute_;
    std::optional<DeviceGroup> devices_;
    ProfileReport report_;
};

void make_folder(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) base::fail_to("make the folder", folder, error.message());
}

}  // namespace

void blur_files(const BlurTargets& targets, const BlurOptions& filter, const FileChoices& choices,
                const ComputeOptions& compute) {
    io::check_built(io::PictureCodecs::module);  // Once, rather than for each file.
    if (targets.folder) make_folder(*targets.folder);
    for (const BlurTarget& target : targets.files)
        compute.check_trace_spares({&target.input, 1}, target.output);
    FileBlur job(filter, choices, compute);
    if (targets.folder) {
        job.run_many(targets.files);
    } else {
        job.run_one(targets.files.front());
    }
}

}  // namespace clarion::cli
