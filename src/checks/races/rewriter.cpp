#include "rewrite/plugin.hpp"

namespace clarion::checks::races {

namespace {

using namespace rewrite;

/// OpenCL C 1.2 has no atomic load, so programs read through a volatile pointer. A compare-and-exchange is
/// made to follow a read that may be stale.
const char* role_of(const Access& access) {
    switch (access.use) {
        case Use::read: return access.is_volatile ? "__CLARION_ATOMIC_READ" : "__CLARION_PLAIN_READ";
        case Use::atomic_read:
        case Use::compare_exchange: return "__CLARION_ATOMIC_READ";
        case Use::atomic_write:
        case Use::atomic_update: return "__CLARION_ATOMIC_WRITE";
        default: return "__CLARION_PLAIN_WRITE";
    }
}

class Stamps : public Plugin {
public:
    using Plugin::Plugin;

    std::string on_access(const Access& access) override {
        const std::string value = access.value.empty() ? "0, 0, 0"
                                                       : fmt::format("{}, {}, {}", access.value,
                                                                     access.value_size, access.value_step);
        return fmt::format("__clarion_check_races(__clarion_item, {}, {}, {}, {}, {}, {})", access.site,
                           access.provenance, access.address, access.size, role_of(access), value);
    }

    std::string on_barrier(const std::string& fences) override {
        return fences.empty() ? "__clarion_lose_order(__clarion_item)"
                              : fmt::format("__clarion_pass_barrier(__clarion_item, {})", fences);
    }
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<Stamps>(rewriting);
}

}  // namespace clarion::checks::races
