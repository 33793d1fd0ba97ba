#include <fmt/core.h>

#include <utility>

#include "base/system/paths.hpp"
#include "cli/common/command.hpp"
#include "cli/common/compute.hpp"
#include "cli/common/console.hpp"
#include "cli/common/launch_options.hpp"
#include "cli/common/sizes.hpp"
#include "cli/run/results.hpp"

namespace clarion::cli {

namespace {

class RunCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"Launch, time or tune a kernel with no host code",
                {"clarion run scale.cl scale --global 64 x.npy 2.5 out:y.npy",
                 "clarion run scale.cl scale --global 64 x.npy 2.5 zeros --expect y.npy --repeat 20",
                 "clarion run scale.cl scale --global 64 x.npy 2.5 zeros --tune --vary TILE=8,16"},
                std::string(argument_syntax)};
    }

    [[nodiscard]] std::vector<Option> options() override {
        std::vector<Option> own{
            request_.file.path_option(),
            {.names = "KERNEL",
             .value = "NAME",
             .help = "One of its kernels",
             .read = text_into(request_.spec.kernel),
             .required = true,
             .suggest = [this] { return request_.file.likely_kernels(); }},
            {.names = "ARG",
             .value = "ARG",
             .help = "One for each of the kernel's parameters; see below",
             .read = [this](const std::string& word) { words_.push_back(word); },
             .repeated = true,
             .kind = Option::Kind::argument,
             .takes_numbers = true},
            {"--global", "N[,N[,N]]", "Work-items along x, y and z; sizes may use * / and macros of -D",
             text_into(request_.global), /*required=*/true},
            {"--local", "N[,N[,N]]", "The work-group's size (default: the driver's choice)",
             text_into(request_.local)},
            flag("--round-up", "Add work-items to fill the last groups; the kernel must guard its index",
                 request_.spec.round_up),
        };
        for (const auto& group : {request_.file.compiler_options(), {expect_option()}, launching_.options()})
            own.insert(own.end(), group.begin(), group.end());
        own = compute_.after(std::move(own));
        std::erase_if(own, [](const Option& option) {
            return option.names == "--validate";
        });  // There is no reference in C++.
        return own;
    }

    void run() override {
        launching_.check();
        if (const std::optional<int> status = launching_.tools->run_under_tool()) {
            exit_status = *status;
            return;
        }
        request_.file.open();
        for (const std::string& word : words_) request_.arguments.emplace_back(word);
        replay::LaunchSpec& spec = request_.spec;
        for (replay::Expectation& expectation : spec.expectations)
            expectation.values =
                std::make_shared<base::Array>(io::read_array(base::path_from(expectation.name)));
        spec.program = request_.file.spec();
        launching_.apply_to(spec);
        check_destinations(request_, compute_.trace);
        launch_and_save(launching_.tuning.is_wanted() ? tuned(spec) : spec);
    }

private:
    Option expect_option() {
        const Reader read = [this](const std::string& text) {
            const auto [parameter, file] = split_name(text);
            text_into(request_.spec.expectations.emplace_back(replay::Expectation{parameter}).name)(file);
        };
        return {"--expect",
                "[NAME=]FILE",
                "Fail unless the result, or the buffer NAME, matches this file",
                read,
                /*required=*/false,
                /*repeated=*/true,
                Option::Kind::argument};
    }

    replay::LaunchSpec tuned(const replay::LaunchSpec& spec) {
        request_.varied = launching_.tuning.varied();
        const auto context = [&] { return Context(compute_.choose_device()); };
        const auto set_arguments = [&](replay::LaunchSpec& tried, const Kernel& kernel) {
            request_.set_arguments(tried, kernel, compute_.choose_device());
        };
        const auto launch_aloud = [&](const replay::LaunchSpec& untuned) {
            with_launch(context(), untuned,
                        [](replay::BoundLaunch& launch, const ArrayArguments& /*arrays*/) {
                            if (!launch.results().empty()) launch.run();
                        });
        };
        return launching_.tuning.tune({
            .spec = spec,
            .callbacks = {.context = context,
                          .build = std::bind_front(&KernelFile::program, &request_.file),
                          .set_range = std::bind_front(&LaunchRequest::set_range, &request_),
                          .set_arguments = set_arguments},
            .local = request_.local,
            .searches_groups =
                !uses_any(request_.local, spec.program.macros) && !uses_any(request_.local, request_.varied),
            .repeats = std::exchange(launching_.repeats, 0),
            .launch_aloud = launch_aloud,
            .reword = in_command_terms,
        });
    }

    /// Builds and binds it for `use`. A mistake becomes a UsageError that shows the signature.
    void with_launch(const Context& context, replay::LaunchSpec spec,
                     const std::function<void(replay::BoundLaunch&, const ArrayArguments&)>& use) const {
        const Program program = request_.file.program_aloud(context, spec.program);
        std::string signature;
        try {
            const Kernel kernel = program.kernel(spec.kernel);
            signature = "\n  kernel void " + kernel.signature();
            request_.set_range(spec);
            const ArrayArguments arrays = request_.set_arguments(spec, kernel, context.device());
            replay::BoundLaunch launch(context, program, spec);
            use(launch, arrays);
        } catch (const UsageError& error) {
            throw UsageError(error.what() + signature);
        } catch (const ArgumentError& error) {
            throw UsageError(in_command_terms(error.what()) + signature);
        }
    }

    void launch_and_save(const replay::LaunchSpec& spec) {
        ProfileReport report(compute_);
        const Context context(compute_.choose_device());
        report.watch(context);
        with_launch(context, spec, [&](replay::BoundLaunch& launch, const ArrayArguments& arrays) {
            check_formats(launch, arrays);
            explain_crashes("the launch");
            launch.run();
            std::vector<Milliseconds> times;
            while (times.size() < launching_.repeats) times.push_back(launch.run());
            if (const auto overrun = launch.overrun()) throw Error(in_command_terms(*overrun));
            if (!times.empty()) print(fmt::format("{}: {}\n", spec.kernel, statistics_of(times)));
            check_expectations(launch, spec.tolerance);
            save_results(launch, arrays);
            report.finish();
            if (launching_.repeats == 0 && !launching_.tuning.is_wanted() && !launching_.is_watched())
                warn_if_nothing_is_kept(launch, arrays);
        });
    }

    LaunchRequest request_;
    std::vector<std::string> words_;
    LaunchOptions launching_;
    ComputeOptions compute_;
};

}  // namespace

std::unique_ptr<Command> run_command() {
    return std::make_unique<RunCommand>();
}

}  // namespace clarion::cli
