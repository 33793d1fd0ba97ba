#pragma once

// How a check or a tool takes part in the launches of instrumented programs. rewrite/plugin.hpp is its other
// half.

#include <cstring>

#include "instrumented/fault.hpp"
#include "instrumented/shadow_use.hpp"

namespace clarion::instrumented {

/// What plug-ins settle before a launch is queued.
struct Setup {
    struct Binding {
        std::string_view name;  ///< A literal.
        int pointer = 0;
        std::size_t size = 0;
        std::array<char, sizeof(cl_ulong4)> bytes{};
        bool is_local_memory = false;  ///< Of that size.
    };

    bool is_first = false;         ///< Of its kernel.
    bool context_has_svm = false;  ///< Kernels may then follow pointers that are not arguments.
    /// It gets a report of its own, and the program waits for it where that is safe.
    bool runs_alone = false;
    std::vector<cl_event> wait_list;
    std::vector<Binding> bindings;
    std::vector<std::shared_ptr<void>> held;  ///< Until the launch has been queued, or has failed to be.

    /// Gives a rewrite::HiddenParameter its value.
    template <class Value>
    void bind(std::string_view name, const Value& value, int pointer = rewrite::HiddenParameter::no_pointer) {
        constexpr std::size_t size =
            sizeof(Value);  // NOLINT(bugprone-sizeof-expression): handles are pointers.
        static_assert(size <= sizeof(Binding::bytes));
        std::memcpy(bindings.emplace_back(Binding{name, pointer, size}).bytes.data(), &value, size);
    }
};

/// Device code counts one with `__clarion_count(..., MACRO, ...)`.
struct FaultKind {
    std::string_view macro;
    /// The finding needs no kernel and no count. Nothing, if there is none to make. It may be asked
    /// again, on another thread, while the launch still runs.
    std::optional<channel::Finding> (*describe)(const Fault&);
};

/// Device code reports one with `__clarion_note_omission(report, MACRO)`.
struct OmissionKind {
    std::string_view macro;
    channel::Omission omission;
};

/// Every member is optional. The functions run on any thread, and may throw Uncheckable.
struct Plugin {
    std::string_view subject;  ///< As in "races not checked in 1 launch".
    std::string device_code;
    std::vector<FaultKind> faults;
    std::vector<OmissionKind> omissions;

    /// Lines of source that the launch needs in front of the device code; each choice is another build. Where
    /// `is_only_build`, it has to serve every launch of the program.
    std::function<std::string(const Launch& launch, bool is_only_build)> definitions;
    std::function<void(Launch&, Setup&)> prepare;
    /// The launch has been queued with the fallback, which lacks this plug-in.
    void (*left_out)(const intercept::Launch& launch) = nullptr;

    ShadowUse shadow;  ///< With Need::shadow.
};

/// The plug-ins of one instrumented program, with those that meet their needs.
struct PluginSet {
    PluginSet(rewrite::Instrumentation chosen, std::vector<Plugin> given);

    rewrite::Instrumentation instrumentation;
    std::vector<Plugin> plugins;
    std::vector<FaultKind> faults;        ///< By their numbers.
    std::vector<OmissionKind> omissions;  ///< By their bits.
    std::string device_code;
};

Plugin provenance_plugin();
Plugin shadow_plugin(std::span<const Plugin> clients);

/// "races and uninitialised reads", for those that `counts`.
std::string subjects_of(std::span<const Plugin> plugins, const std::function<bool(const Plugin&)>& counts);

}  // namespace clarion::instrumented
