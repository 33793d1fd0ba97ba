#pragma once

#include "instrumented/program.hpp"
#include "intercept/tool.hpp"

namespace clarion::instrumented {

/// The part of a tool that keeps an instrumented program beside each of the program's own.
class Builder : public intercept::Tool {
protected:
    /// `fallback` serves where a launch fails with `requested`.
    Builder(PluginSet requested, PluginSet fallback)
        : requested_(std::move(requested)), fallback_(std::move(fallback)) {}

    [[nodiscard]] const PluginSet& requested() const { return requested_; }

    void program_built(intercept::Call& call, const intercept::Build& build, intercept::Code& code) override;
    void before_call(intercept::Call& call) override;
    void after_call(intercept::Call& call) override;

private:
    [[nodiscard]] std::shared_ptr<Program> instrument(const intercept::Build& build,
                                                      const intercept::Code& code) const;

    const PluginSet requested_;
    const PluginSet fallback_;
};

/// What a Builder has made of that code. Null before the first build.
std::shared_ptr<Program> program_for(const intercept::Code& code, cl_device_id device);

}  // namespace clarion::instrumented
