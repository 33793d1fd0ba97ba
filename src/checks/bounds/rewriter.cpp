#include "rewrite/plugin.hpp"

namespace clarion::checks::bounds {

namespace {

using namespace rewrite;

/// Each guard counts a fault and is then false, so that the access is left out.
class Guards : public Plugin {
public:
    using Plugin::Plugin;

    std::string guard_pointer(const PointerAccess& access) override {
        std::string flags = access.site.writes ? "__CLARION_WRITES" : "__CLARION_READS";
        if (access.by_whole_group) flags += " | __CLARION_BY_GROUP";
        if (rewriting_.survey.knows_all_of(access.space)) flags += " | __CLARION_SPACE_IS_KNOWN";
        // On a GPU the addresses of the other spaces overlap.
        if (access.space == clang::LangAS::opencl_global || access.space == clang::LangAS::opencl_generic)
            flags += " | __CLARION_HAS_BASE";
        const std::string misalignment =
            rewriting_.survey.may_be_misaligned(access.space, access.alignment)
                ? fmt::format("({}) & {}", access.aligned_address, access.alignment - 1)
                : "0";
        return fmt::format("__CLARION_ALLOWS({}, {}, {}, {}, {}, {}, {})", rewriting_.add_site(access.site),
                           access.provenance.text, access.base, access.address, access.size, misalignment,
                           flags);
    }

    std::string guard_index(const IndexAccess& access) override {
        return fmt::format("__clarion_allows_index(__clarion, {}, {}, {}, {}, {})",
                           rewriting_.add_site(access.site), rewriting_.provenances.identify(access.array),
                           access.index, access.length, access.array.element_size);
    }
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<Guards>(rewriting);
}

}  // namespace clarion::checks::bounds
