#include "checks/races/codes.hpp"
#include "checks/races/features.hpp"
#include "checks/races/synchronisation.hpp"

namespace clarion::checks::races {

namespace {

using namespace rewrite;
using Kind = Synchronisation::Kind;
using Arguments = std::span<const std::string>;

constexpr const char* states = "__clarion, __clarion_item";

/// OpenCL C 1.2 has no atomic load, so programs read through a volatile pointer. A compare-and-exchange is
/// made to follow a read that may be stale.
const char* role_of(const Access& access) {
    switch (access.use) {
        case Use::read: return access.is_volatile ? "__CLARION_ATOMIC_READ" : "__CLARION_PLAIN_READ";
        case Use::atomic_read: return "__CLARION_ATOMIC_READ";
        case Use::compare_exchange: return "__CLARION_ATOMIC_READ | __CLARION_MODIFIES";
        case Use::atomic_write:
        case Use::atomic_update: return "__CLARION_ATOMIC_WRITE | __CLARION_MODIFIES";
        default: return "__CLARION_PLAIN_WRITE";
    }
}

/// Empty for a plain access.
std::string event_of(const Access& access) {
    const bool is_load = access.use == Use::atomic_read || (access.use == Use::read && access.is_volatile);
    if (is_load) return "__CLARION_EVENT_READS";
    if (access.use == Use::read || access.use == Use::write || access.use == Use::update) return {};
    const bool is_store = access.use == Use::atomic_write && !access.is_exchange;
    return is_store ? "__CLARION_EVENT_WRITES" : "__CLARION_EVENT_READS | __CLARION_EVENT_WRITES";
}

std::string order_of(const Synchronisation& call, Arguments arguments) {
    if (call.order) return fmt::format("__CLARION_TRAITS_OF_ORDER({})", arguments[*call.order]);
    if (call.kind == Kind::atomic)
        return call.acquires ? "__CLARION_ACQUIRES | __CLARION_RELEASES | __CLARION_SEQUENTIAL" : "0";
    return fmt::format("{} | {}", call.acquires ? "__CLARION_ACQUIRES" : "0",
                       call.releases ? "__CLARION_RELEASES" : "0");
}

/// `usual` is for a call that names no scope.
std::string narrowing_of(const Synchronisation& call, Arguments arguments, unsigned usual = 0) {
    return call.scope ? fmt::format("__CLARION_NARROWING({})", arguments[*call.scope])
                      : fmt::format("{} << __CLARION_NARROWING_SHIFT", usual);
}

class Stamps : public Plugin {
public:
    explicit Stamps(Rewriting& rewriting) : Plugin(rewriting) {
        llvm::append_range(rewriting.hidden, std::vector<HiddenParameter>{{"uint4", "compact_layout"},
                                                                          {"uint4", "wide_layout"},
                                                                          {"uint", "log_capacity"}});
    }

    void enter(const clang::FunctionDecl& function, const Copier& /*copier*/) override {
        codes_.enter(function);
    }

    std::string on_access(const Access& access) override {
        std::string manner = role_of(access);
        std::string event = event_of(access);
        reads_local_atomically_ |=
            manner.starts_with("__CLARION_ATOMIC_READ") && access.space != clang::LangAS::opencl_global;
        if (!access.element.empty()) manner += " | __CLARION_BY_COPY";
        const auto* call = llvm::dyn_cast_or_null<clang::CallExpr>(access.origin);
        if (const auto atomic =
                call != nullptr && !event.empty() ? synchronisation_by(*call, tree_) : std::nullopt) {
            manner += " | " + narrowing_of(*atomic, access.arguments);
            event += " | " + order_of(*atomic, access.arguments);
        }
        const std::string code =
            tree_.is_linked_later()
                ? access.site + " + 1"
                : std::to_string(codes_.code_of(rewriting_.unit.sites[access.site_index], access.space));
        const std::string value =
            access.value.empty() ? "0, 0, 0"
                                 : fmt::format("{}, {}, {}", access.value,
                                               std::min(access.value_size, access.size * access.value_step),
                                               access.value_step);
        return fmt::format("__clarion_check_races({}, {}, {}, &{}, {}, {}, {}, {}, {}, {})", states,
                           access.site, code, access.provenance, access.destination(), access.address,
                           access.size, manner, event.empty() ? "0" : event, value);
    }

    bool watches(const clang::Expr& expression) override {
        const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression);
        const auto found = call != nullptr ? synchronisation_by(*call, tree_) : std::nullopt;
        return found && found->kind == Kind::fence;
    }

    std::string on_builtin(const clang::CallExpr& call, Arguments arguments) override {
        const Synchronisation fence = synchronisation_by(call, tree_).value_or(Synchronisation{});
        return fmt::format("__clarion_pass_fence({}, {}, {} | {})", states, arguments[0],
                           order_of(fence, arguments), narrowing_of(fence, arguments));
    }

    /// A barrier whose scope reaches beyond those who meet at it is a fence for each of them too.
    std::string on_barrier(const clang::CallExpr& call, Arguments arguments) override {
        const Synchronisation barrier = synchronisation_by(call, tree_).value_or(Synchronisation{});
        const unsigned usual = barrier.kind == Kind::barrier ? 1 : 2;
        const std::string narrowing = narrowing_of(barrier, arguments, usual);
        std::string passing = fmt::format("__clarion_pass_{}barrier({}, {}, {})",
                                          usual == 1 ? "" : "sub_group_", states, arguments[0], narrowing);
        if (!barrier.scope) return passing;
        const std::string fence = fmt::format(
            "if ({0} < {1} << __CLARION_NARROWING_SHIFT) __clarion_pass_fence({2}, ({3}) & "
            "CLK_GLOBAL_MEM_FENCE, __CLARION_ACQUIRES | __CLARION_RELEASES | {0})",
            narrowing, usual, states, arguments[0]);
        return fmt::format("{0}; {1}; {0}", fence, passing);
    }

    std::string at_kernel_end() override { return fmt::format("__clarion_close_event({});\n", states); }

    void on_kernel(const clang::FunctionDecl& kernel, KernelFacts& facts) override {
        if (!tree_.is_linked_later())
            facts.noted[noted_features] = {{.constant = features_of(kernel, tree_)}};
    }

    void finish() override {
        if (!tree_.is_linked_later()) codes_.note_in(rewriting_.unit);
        rewriting_.unit.definitions +=
            fmt::format("#define __CLARION_SUB_GROUPS {:d}\n#define __CLARION_POINTEE(space) {}\n",
                        mentions_sub_groups(tree_),
                        tree_.context().getLangOpts().OpenCLGenericAddressSpace ? "" : "space");
        rewriting_.unit.definitions += fmt::format("#define __CLARION_READS_LOCAL_ATOMICALLY {:d}\n",
                                                   reads_local_atomically_ || tree_.is_linked_later());
    }

private:
    const Tree& tree_ = rewriting_.tree;
    Codes codes_{tree_};
    bool reads_local_atomically_ = false;
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<Stamps>(rewriting);
}

}  // namespace clarion::checks::races
