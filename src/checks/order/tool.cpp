#include "intercept/tool.hpp"

#include "checks/common/timeline.hpp"

namespace clarion::checks::order {

namespace {

namespace timeline = common::timeline;

class OrderCheck final : public intercept::Tool {
    void before_call(intercept::Call& call) override { timeline::before_call(call); }

    void command_queued(intercept::Call& call, const intercept::Command& command) override {
        timeline::command_queued(call, command, {});
    }

    void after_call(intercept::Call& call) override { timeline::after_call(call); }
};

}  // namespace

std::unique_ptr<intercept::Tool> make_tool() {
    return std::make_unique<OrderCheck>();
}

}  // namespace clarion::checks::order
