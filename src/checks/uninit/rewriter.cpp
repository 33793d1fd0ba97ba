#include "rewrite/plugin.hpp"

namespace clarion::checks::uninit {

namespace {

using namespace rewrite;

class Marks : public Plugin {
public:
    using Plugin::Plugin;

    std::string on_access(const Access& access) override {
        const bool reads = access.use != Use::write && access.use != Use::atomic_write;
        return fmt::format("__clarion_check_written(__clarion_item, {}, {}, {}, {}, {}, {})", access.site,
                           access.provenance, access.address, access.size, reads, writes(access.use));
    }
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<Marks>(rewriting);
}

}  // namespace clarion::checks::uninit
