#include <fmt/core.h>

#include <clarion/context.hpp>
#include <clarion/validate.hpp>

#include "base/self_test_hook.hpp"
#include "base/store.hpp"
#include "runtime/program/program_state.hpp"

namespace clarion {

namespace {

/// One for a whole context, since one program's test may use another.
struct SelfTestLock {
    std::recursive_mutex mutex;
};

/// While one lives, `clarion check`, `profile` and `capture` give this thread's launches no number.
class Unnumbered {
public:
    explicit Unnumbered(const Device& device) {
        cl_platform_id platform = nullptr;
        clGetDeviceInfo(device.handle, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
        hook_ = reinterpret_cast<base::SelfTestHook>(
            clGetExtensionFunctionAddressForPlatform(platform, base::self_test_hook_name));
        if (hook_ != nullptr) hook_(1);
    }
    Unnumbered(const Unnumbered&) = delete;
    Unnumbered& operator=(const Unnumbered&) = delete;
    ~Unnumbered() {
        if (hook_ != nullptr) hook_(-1);
    }

private:
    base::SelfTestHook hook_ = nullptr;
};

constexpr std::string_view store_kind = "self-test";

/// Raise it when a test becomes stricter, so that stored passes do not count.
constexpr int self_test_version = 1;

/// What the test found wrong; empty if it passed.
std::string run_self_test(const detail::ProgramState& program, std::string_view name,
                          const std::function<void()>& test) {
    const std::optional<base::Store> store =
        program.key.empty() ? std::nullopt : base::Store::from_environment();
    const std::string key = fmt::format("{1}{0}{2}{0}{3}{0}{4}", '\0', self_test_version,
                                        detail::build_target(program.queue->device()), name, program.key);
    if (store && store->find(store_kind, key)) return {};

    const std::uint64_t launches_before = program.launches();
    try {
        const detail::Unprofiled unprofiled;
        const Unnumbered unnumbered(program.queue->device());
        test();
    } catch (const ValidationError& error) {
        return error.comparison().summary;
    }
    if (program.launches() == launches_before) {
        throw Error(
            fmt::format("the self-test of {} did not launch its program, which is a bug in Clarion", name));
    }
    if (store) store->save(store_kind, key, "passed");
    return {};
}

}  // namespace

std::string Context::self_test(const Program& program, std::string_view name,
                               const std::function<void()>& test) const {
    detail::ProgramState& state = *program.state_;
    const std::scoped_lock lock(workspace<SelfTestLock>().mutex);
    if (const auto known = state.self_tests.find(name); known != state.self_tests.end()) return known->second;
    // A nested call takes this for a pass.
    const auto verdict = state.self_tests.emplace(name, "").first;
    try {
        return verdict->second = run_self_test(state, name, test);
    } catch (...) {
        state.self_tests.erase(verdict);
        throw;
    }
}

}  // namespace clarion
