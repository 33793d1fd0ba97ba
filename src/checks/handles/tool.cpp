// Stops a handle that is dead, unknown, of the wrong type or of another context.

#include <fmt/core.h>

#include "checks/common/fault.hpp"
#include "checks/common/wording.hpp"
#include "intercept/mirror/parameters.hpp"
#include "intercept/tool.hpp"

namespace clarion::checks::handles {

using namespace intercept;
using namespace common;

namespace {

std::string subject_of(const Call& call, const BadHandle& bad) {
    if (bad.parameter == Param::arg_value)
        return describe_parameter(*call.object<Kernel>(Param::kernel), call.get(Param::arg_index));
    if (bad.parameter == Param::image_desc) return "image_desc->buffer";
    return bad.position ? fmt::format("{}[{}]", name_of(bad.parameter), *bad.position)
                        : fmt::format("'{}'", name_of(bad.parameter));
}

cl_int refusal_for(const Call& call, const BadHandle& bad) {
    if (bad.parameter == Param::image_desc) return CL_INVALID_IMAGE_DESCRIPTOR;
    if (bad.expected == ObjectType::svm && bad.parameter != Param::arg_value) return CL_INVALID_VALUE;
    if (bad.verdict == Verdict::foreign && (call.function.command || bad.expected == ObjectType::event))
        return CL_INVALID_CONTEXT;
    return bad.parameter == Param::event_wait_list ? CL_INVALID_EVENT_WAIT_LIST
                                                   : invalid_status(bad.expected);
}

class HandleCheck final : public Tool {
    void bad_handle(Call& call, const BadHandle& bad) override {
        CallFault fault = handle_fault(bad, subject_of(call, bad));
        // A list that is wrong in many places is one fault.
        if (call.function.parameters[call.index_of(bad.parameter)].form != Slot::Form::pointer)
            fault.variant.clear();
        const bool is_gone = bad.verdict == Verdict::released || bad.verdict == Verdict::unreferenced;
        if (is_gone && call.function.name.starts_with("clRelease"))
            fault.title = fmt::format("{} released too often", bad.object->noun);
        if (bad.verdict == Verdict::unreferenced) {
            fault.cause = fmt::format(
                "the program holds no reference to {}, which lives on only for the objects that use it",
                describe_object(*bad.object));
        }
        refuse(call, refusal_for(call, bad), fault);
    }
};

}  // namespace

std::unique_ptr<Tool> make_tool() {
    return std::make_unique<HandleCheck>();
}

}  // namespace clarion::checks::handles
