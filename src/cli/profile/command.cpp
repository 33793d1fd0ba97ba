#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <list>

#include "base/file_error.hpp"
#include "cli/common/command.hpp"
#include "cli/common/console.hpp"
#include "cli/common/line_options.hpp"
#include "cli/common/output_file.hpp"
#include "session/profile.hpp"

namespace clarion::cli {

namespace {

using report::profile::Profile;

/// A file that the report can be written as.
struct ProfileFormat {
    std::string option;
    std::string help;
    void (*write)(const Profile& profile, std::ostream& out);
    bool has_timeline = false;
    std::optional<std::filesystem::path> path;
};

class Profiler final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"Run any OpenCL program, and say where its time went and how to save some",
                {"clarion profile -- ./app", "clarion profile --html report.html -- ./app",
                 "clarion profile --json report.json -- ./app"}};
    }

    [[nodiscard]] std::vector<Option> options() override {
        std::vector<Option> all = line_options(request_.lines);
        all.push_back(kernel_option("Count the lines of only the kernels of this name; may be repeated",
                                    request_.lines.kernels));
        all.push_back(flag("--time-all", "Time every command, though on a GPU that slows short ones",
                           request_.times_all));
        for (ProfileFormat& format : formats_)
            all.push_back(file_option(format.option, format.help, text_into(format.path)));
        all.push_back(program_option(request_.command));
        return all;
    }

    void run() override {
        if (request_.command.empty())
            throw UsageError("name a program to profile, as in 'clarion profile -- ./app'");
        check_line_options(request_.lines);
        std::erase_if(formats_, [](const ProfileFormat& format) { return !format.path; });
        std::list<OutputFile> files;
        for (const ProfileFormat& format : formats_) files.emplace_back(checked_path(format));

        request_.times_all |= std::ranges::any_of(formats_, &ProfileFormat::has_timeline);
        request_.tell = tell;
        const Profile profile = session::profile(request_);
        exit_status = profile.program_status;
        print_painted(to_text(profile, wants_colour()));
        for (const ProfileFormat& format : formats_) {
            std::ofstream out(files.front().path(), std::ios::binary);
            format.write(profile, out);
            out.close();
            if (!out) base::fail_to("write", format.path.value_or(""));
            files.front().commit();
            files.pop_front();
        }
    }

private:
    /// A word of the command may be the program, its script or its input.
    [[nodiscard]] std::filesystem::path checked_path(const ProfileFormat& format) const {
        const std::filesystem::path path = format.path.value_or("");
        for (const std::string& word : request_.command) {
            if (!word.empty() && would_replace(path, word))
                throw UsageError(fmt::format("{} would replace '{}'", format.option, word));
        }
        for (const ProfileFormat* other = formats_.data(); other != &format; ++other) {
            if (would_replace(path, other->path.value_or("")))
                throw UsageError(fmt::format("{} and {} name the same file", other->option, format.option));
        }
        return path;
    }

    std::vector<ProfileFormat> formats_{
        {"--json", "Also write the report as JSON",
         [](const Profile& profile, std::ostream& out) { out << to_json(profile); }},
        {"--html", "Also write it as one page, with a timeline", report::profile::write_html, true},
        {"--trace", "Write the timeline as a trace that Perfetto opens", report::profile::write_trace, true},
    };
    session::ProfileRequest request_;
};

}  // namespace

std::unique_ptr<Command> profile_command() {
    return std::make_unique<Profiler>();
}

}  // namespace clarion::cli
