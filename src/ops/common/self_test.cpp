#include "ops/common/self_test.hpp"

#include <fmt/core.h>

#include <clarion/validate.hpp>

#include "base/store.hpp"
#include "kernels/long_loop.hpp"
#include "ops/common/vendor.hpp"
#include "runtime/program/program_state.hpp"

namespace clarion::detail {

namespace {

/// One for a whole context, since one program's test may use another.
struct SelfTestLock {
    std::recursive_mutex mutex;
};

constexpr std::string_view store_kind = "self-test";

/// Raise it when a test becomes stricter, so that stored passes do not count.
constexpr int self_test_version = 1;

/// What the test found wrong; empty if it passed.
std::string run_self_test(const ProgramState& program, std::string_view operation,
                          const std::function<void()>& test) {
    const std::optional<base::Store> store =
        program.key.empty() ? std::nullopt : base::Store::from_environment();
    const std::string key = fmt::format("{1}{0}{2}{0}{3}{0}{4}", '\0', self_test_version,
                                        build_target(program.queue->device()), operation, program.key);
    if (store && store->find(store_kind, key)) return {};

    const std::uint64_t launches_before = program.launches();
    try {
        const Unprofiled unprofiled;
        test();
    } catch (const ValidationError& error) {
        return error.comparison().summary;
    }
    if (program.launches() == launches_before) {
        throw Error(fmt::format("the self-test of {} did not launch its program, which is a bug in Clarion",
                                operation));
    }
    if (store) store->save(store_kind, key, "passed");
    return {};
}

std::string failure_of(const Context& context, const Program& program, std::string_view operation,
                       const std::function<void()>& test) {
    const ProgramState& state = Access::state(program);
    const std::scoped_lock lock(context.workspace<SelfTestLock>().mutex);
    if (const auto known = state.self_tests.find(operation); known != state.self_tests.end())
        return known->second;
    // A nested call takes this for a pass.
    const auto verdict = state.self_tests.emplace(operation, "").first;
    try {
        return verdict->second = run_self_test(state, operation, test);
    } catch (...) {
        state.self_tests.erase(verdict);
        throw;
    }
}

[[noreturn]] void refuse_driver(const Device& device, std::string_view operation, std::string_view fault) {
    throw Error(
        fmt::format("cannot run {} on {}: its driver, {} {}, {}; update the driver, or choose another "
                    "device",
                    operation, device.label(), device.platform_name, device.driver_version, fault));
}

}  // namespace

void self_test_once(const Context& context, const Program& program, std::string_view operation,
                    const std::function<void()>& test) {
    const std::string failure = failure_of(context, program, operation, test);
    if (failure.empty()) return;
    refuse_driver(context.device(), operation, fmt::format("gets a self-test wrong ({})", failure));
}

void require_long_loops(const Context& context, std::string_view operation) {
    if (!is_llvmpipe(context.device())) return;
    const Program program = context.build(kernels::long_loop);
    const auto test = [&] {
        constexpr cl_uint turns = 100'000;
        cl_uint expected = 1;
        for (cl_uint turn = 0; turn < turns; ++turn) expected = expected * 31 + turn;
        const auto result = context.allocate<cl_uint>(1);
        program.kernel("long_loop")(Range{1}, turns, result);
        validate(result.download(), std::array{expected});
    };
    if (failure_of(context, program, "a long loop", test).empty()) return;
    refuse_driver(context.device(), operation, "cuts long loops short");
}

}  // namespace clarion::detail
