#include "checks/images/access.hpp"
#include "rewrite/plugin.hpp"

namespace clarion::checks::uninit {

namespace {

using namespace rewrite;

class Marks : public Plugin {
public:
    using Plugin::Plugin;

    std::string on_access(const Access& access) override {
        const bool reads = access.use != Use::write && access.use != Use::atomic_write;
        return fmt::format("__clarion_check_written(__clarion, __clarion_item, {}, {}, {}, {}, {}, {}, {})",
                           access.site, access.provenance, access.destination(), access.address, access.size,
                           reads, writes(access.use));
    }

    std::vector<HiddenParameter> companions(const clang::FunctionDecl& function,
                                            const clang::CallExpr* call) override {
        auto all = images::companions_of_images(function, call, "__global uchar*", "pixel_map", "0");
        llvm::append_range(all, images::companions_of_images(function, call, "ulong4", "pixel_layout", "0"));
        return all;
    }

    bool watches(const clang::Expr& operation) override {
        return images::image_access_by(operation, rewriting_.tree).has_value();
    }

    std::string on_builtin(const clang::CallExpr& call, std::span<const std::string> arguments) override {
        const images::ImageAccess access = *images::image_access_by(call, rewriting_.tree);
        const std::string site = rewriting_.add_site({.line = rewriting_.tree.line_of(call.getBeginLoc()),
                                                      .builtin = call.getDirectCallee()->getNameAsString()});
        return fmt::format(
            "if (__clarion_pixel_map_{0}) __clarion_use_pixels_{1}(__clarion->report, "
            "__clarion->launch, __clarion_item->item, {2}, {3}, __clarion_pixel_map_{0}, "
            "__clarion_pixel_layout_{0}, {4})",
            access.image, access.scalar, site, access.writes, access.operands(arguments));
    }
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<Marks>(rewriting);
}

}  // namespace clarion::checks::uninit
