#include <fmt/core.h>

#include "cli/common/command.hpp"
#include "cli/common/compute.hpp"
#include "cli/common/console.hpp"
#include "cli/demo/programs.hpp"

namespace clarion::cli {

namespace {

enum class Demo { all, hello, square, blur, idw };

class DemoCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"Run and validate four small programs", {"clarion demo hello --device cpu"}};
    }

    [[nodiscard]] std::vector<Option> options() override {
        return compute_.after({
            {"PROGRAM", "hello|square|blur|idw", "One of the programs (default: all four)",
             choice_into<Demo>(chosen_, {{"hello", Demo::hello},
                                         {"square", Demo::square},
                                         {"blur", Demo::blur},
                                         {"idw", Demo::idw}})},
            rounding_option(rounding_),
        });
    }

    void run() override {
        ProfileReport report(compute_);
        const Device& device = compute_.choose_device();
        std::optional<DeviceGroup> all;
        if (compute_.all_are_chosen()) report.watch(all.emplace(compute_.choose_devices()));
        int failures = 0;
        // One broken device or program does not hide what the others do.
        const auto attempt = [&](Demo demo, const Device& on, const auto& program) {
            if (chosen_ != Demo::all && chosen_ != demo) return;
            try {
                const DeviceGroup group = all && demo != Demo::hello ? *all : DeviceGroup(Context(on));
                report.watch(group);
                program(group);
            } catch (const Error& error) {
                tell(error.what());
                ++failures;
            }
        };
        const bool one_is_chosen = compute_.device_is_chosen() && !all;
        for (const Device& greeter : devices()) {
            if (one_is_chosen ? greeter.index == device.index : greeter.available) {
                attempt(Demo::hello, greeter,
                        [](const DeviceGroup& one) { demo::hello(one.contexts().front()); });
            }
        }
        attempt(Demo::square, device, demo::square);
        attempt(Demo::blur, device, [&](const DeviceGroup& group) { demo::blur(group, rounding_); });
        attempt(Demo::idw, device, demo::idw);
        if (failures > 0) throw Error(fmt::format("{} of the programs failed", failures));
        report.finish();
    }

private:
    Demo chosen_ = Demo::all;
    Rounding rounding_ = Rounding::nearest;
    ComputeOptions compute_;
};

}  // namespace

std::unique_ptr<Command> demo_command() {
    return std::make_unique<DemoCommand>();
}

}  // namespace clarion::cli
