#include <fmt/core.h>

#include <clarion/blur.hpp>

#include "base/text.hpp"
#include "cli/blur/files.hpp"
#include "cli/blur/raw_frames.hpp"
#include "cli/common/command.hpp"
#include "cli/common/compute.hpp"
#include "io/image/image_format.hpp"

namespace clarion::cli {

namespace {

Reader radius_into(std::optional<int>& target) {
    return [&target](const std::string& text) {
        target = static_cast<int>(to_integer(text, 0, max_blur_radius));
    };
}

class BlurCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"Apply the mean filter to image files or raw video",
                {"clarion blur photo.png -o soft.png --radius 5"}};
    }

    [[nodiscard]] std::vector<Option> options() override {
        const Reader read_format = [this](const std::string& text) {
            extension_ = text.substr(text.starts_with('.') ? 1 : 0);
            if (extension_->find_first_of("./") != std::string::npos ||
                !io::image_format_of("name." + *extension_))
                reject(io::image_extensions, text);
        };
        const Reader read_nodata = [this](const std::string& text) {
            choices_.sets_nodata = true;
            filter_.nodata = base::whole_text_as<double>(text);
            if (!filter_.nodata && text != "none") reject("a number, nan or none", text);
        };
        return compute_.after({
            repeatable(file_option("IN", "Pictures, TIFF stacks, georeferenced rasters or OpenEXR files",
                                   each_into(inputs_), /*required=*/true)),
            {"-o,--output", "FILE|FOLDER/",
             fmt::format("The result ({}; may be IN), or a folder for each input's", io::image_extensions),
             text_into(output_), /*required=*/true, /*repeated=*/false, Option::Kind::file},
            {"--radius", "R", "The window is 2R + 1 pixels square", radius_into(radius_)},
            {"--radius-x", "R", "Takes the place of --radius along rows", radius_into(filter_.radius_x)},
            {"--radius-y", "R", "Takes the place of --radius along columns", radius_into(filter_.radius_y)},
            {"--border", "BORDER",
             "Past the edges: mirror (cb|abcd, the default), reflect (ba|abcd), replicate, wrap, zero or "
             "shrink",
             choice_into<Border>(filter_.border, {{"mirror", Border::mirror},
                                                  {"reflect", Border::reflect},
                                                  {"replicate", Border::replicate},
                                                  {"wrap", Border::wrap},
                                                  {"zero", Border::zero},
                                                  {"shrink", Border::shrink}})},
            {"--alpha", "weighted|independent",
             "Whether alpha weights the colours (default: weighted, but independent for --raw)",
             choice_into<Alpha>(choices_.alpha,
                                {{"weighted", Alpha::weighted}, {"independent", Alpha::independent}})},
            {"--nodata", "V|none",
             "Samples of this value, or nan, stay and count in no mean (default: the file's own value)",
             read_nodata},
            rounding_option(filter_.rounding),
            {"--format", "EXTENSION", "The format of the results in a folder (default: each input's own)",
             read_format},
            raw_.shape_option(),
            raw_.sample_option(),
        });
    }

    void run() override {
        settle_radius();
        if (raw_.is_given()) {
            if (raw_.shape && extension_)
                throw UsageError("--format is for image files, not for --raw frames");
            filter_.alpha = choices_.alpha.value_or(Alpha::independent);
            blur_raw_frames(inputs_, output_, raw_, filter_, compute_);
            return;
        }
        check_no_pipe_is_meant(inputs_, output_);
        blur_files(find_blur_targets(inputs_, output_, extension_), filter_, choices_, compute_);
    }

private:
    void settle_radius() {
        filter_.radius = radius_.value_or(0);
        if (radius_ || (filter_.radius_x && filter_.radius_y)) return;
        if (!filter_.radius_x && !filter_.radius_y)
            throw UsageError("--radius is required; see 'clarion blur --help'");
        throw UsageError(
            fmt::format("the {0} axis has no radius; add --radius or --radius-{0} (--radius-{0} 0 leaves "
                        "that axis sharp)",
                        filter_.radius_x ? 'y' : 'x'));
    }

    std::vector<std::filesystem::path> inputs_;
    std::filesystem::path output_;
    std::optional<std::string> extension_;
    std::optional<int> radius_;
    FileChoices choices_;
    RawFormat raw_;
    BlurOptions filter_;
    ComputeOptions compute_;
};

}  // namespace

std::unique_ptr<Command> blur_command() {
    return std::make_unique<BlurCommand>();
}

}  // namespace clarion::cli
