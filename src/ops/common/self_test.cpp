#include "ops/common/self_test.hpp"

#include <fmt/core.h>

#include <clarion/validate.hpp>

#include "kernels/long_loop.hpp"
#include "ops/common/embedded_program.hpp"
#include "ops/common/vendor.hpp"

namespace clarion::detail {

namespace {

[[noreturn]] void refuse_driver(const Device& device, std::string_view operation, std::string_view fault) {
    throw Error(
        fmt::format("cannot run {} on {}: its driver, {} {}, {}; update the driver, or choose another "
                    "device",
                    operation, device.label(), device.platform_name, device.driver_version, fault));
}

}  // namespace

void self_test_once(const Context& context, const Program& program, std::string_view operation,
                    const std::function<void()>& test) {
    const std::string failure = context.self_test(program, operation, test);
    if (failure.empty()) return;
    refuse_driver(context.device(), operation, fmt::format("gets a self-test wrong ({})", failure));
}

void require_long_loops(const Context& context, std::string_view operation) {
    if (!is_llvmpipe(context.device())) return;
    const Program program = embedded_program(context, {&kernels::long_loop, 1}, "");
    const auto test = [&] {
        constexpr cl_uint turns = 100'000;
        cl_uint expected = 1;
        for (cl_uint turn = 0; turn < turns; ++turn) expected = expected * 31 + turn;
        const auto result = context.allocate<cl_uint>(1);
        program.kernel("long_loop")(Range{1}, turns, result);
        validate(result.download(), std::array{expected});
    };
    if (context.self_test(program, "a long loop", test).empty()) return;
    refuse_driver(context.device(), operation, "cuts long loops short");
}

}  // namespace clarion::detail
