#include <fmt/core.h>

#include <clarion/blur.hpp>
#include <clarion/validate.hpp>

#include "cli/command.hpp"
#include "cli/compute.hpp"
#include "cli/console.hpp"
#include "cli/rounding_option.hpp"
#include "io/image_file.hpp"

namespace clarion::cli {

namespace {

class BlurCommand final : public Command {
public:
    [[nodiscard]] std::string name() const override { return "blur"; }
    [[nodiscard]] std::string summary() const override { return "Apply the mean filter to an image file"; }

    [[nodiscard]] std::vector<Option> options() override {
        const Reader read_input = [this](const std::string& text) {
            if (!input_.empty()) throw UsageError("give one image at a time");
            text_into(input_)(text);
        };
        const Reader read_output = [this](const std::string& text) {
            const auto format = io::image_format_of(text);
            if (!format) reject(fmt::format("a name that ends in {}", io::image_extensions), text);
            output_ = text;
            format_ = *format;
        };
        const Reader read_radius = [this](const std::string& text) {
            filter_.radius = static_cast<int>(to_integer(text, 0, max_blur_radius));
        };
        const Reader read_border = [](const std::string& text) {
            if (text != "mirror") reject("mirror, the only border supported", text);
        };
        return compute_.after({
            {"IN", "FILE", "An 8-bit image with 1 to 4 channels", read_input, /*required=*/true,
             /*repeated=*/true},
            {"-o,--output", "FILE", fmt::format("The result: {}; may be IN", io::image_extensions),
             read_output,
             /*required=*/true},
            {"--radius", "R", "The window is 2R + 1 pixels square", read_radius, /*required=*/true},
            {"--border", "mirror", "What lies past the edges: cb|abcd", read_border},
            {"--alpha", "weighted|independent", "Whether alpha weights the colours (default: weighted)",
             choice_into<Alpha>(alpha_,
                                {{"weighted", Alpha::weighted}, {"independent", Alpha::independent}})},
            rounding_option(filter_.rounding),
        });
    }

    void run() override {
        compute_.check_trace_spares({&input_, 1}, output_);
        OutputFile output(output_);
        ProfileReport report(compute_);
        const auto image = io::load<io::ImageCodecs>().open(input_);
        image->check_fits(format_);
        check_losses(*image);
        filter_.alpha = image->has_alpha() ? alpha_.value_or(Alpha::weighted) : Alpha::independent;
        if (!alpha_ && image->alpha_is_assumed()) {
            tell(
                "took the last band for alpha, since a piped TIFF's tags cannot be read; if it is data, pass "
                "--alpha independent");
        }

        const Context context(compute_.choose_device());
        report.watch(context);
        filter_in_place(context, image->pixels());
        image->save(output.path(), format_, output_);
        report.finish();
        output.commit();
    }

private:
    void check_losses(const io::ImageFile& image) const {
        for (const std::string& part : image.unsaved_parts()) {
            if (would_replace(output_, input_)) {
                throw Error(fmt::format("replacing '{}' would lose its {}; write to another file",
                                        input_.string(), part));
            }
            tell(fmt::format("warning: the {} of '{}' is not carried over", part, input_.string()));
        }
    }

    void filter_in_place(const Context& context, ImageView<std::uint8_t> pixels) const {
        std::optional<Image<std::uint8_t>> expected;
        if (compute_.validate) expected = reference::blur(pixels, filter_);
        blur(context, pixels, pixels, filter_);
        if (expected) tell("validated: " + validate(pixels.samples, expected->samples).summary);
    }

    std::filesystem::path input_;
    std::filesystem::path output_;
    io::ImageFormat format_{};
    std::optional<Alpha> alpha_;
    BlurOptions filter_;
    ComputeOptions compute_;
};

}  // namespace

std::unique_ptr<Command> blur_command() {
    return std::make_unique<BlurCommand>();
}

}  // namespace clarion::cli
