#include "checks/images/access.hpp"
#include "checks/uninit/private/plugin.hpp"
#include "checks/uninit/values/liveness.hpp"

namespace clarion::checks::uninit {

namespace {

using namespace rewrite;

class SharedMemory : public Plugin {
public:
    using Plugin::Plugin;

    /// A load needs only those of its bytes that may be used.
    std::string on_access(const Access& access) override {
        if (access.use != Use::read || access.is_volatile) return check(access);
        std::string checks;
        for (const Run& run : liveness_.used_of(*access.origin, {access.offset, access.size})) {
            Access part = access;
            part.address += fmt::format(" + {}", run.offset - access.offset);
            part.size = run.size;
            checks += (checks.empty() ? "" : "; ") + check(part);
        }
        return checks;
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

private:
    static std::string check(const Access& access) {
        const bool reads = access.use != Use::write && access.use != Use::atomic_write;
        return fmt::format("__clarion_check_written(__clarion, __clarion_item, {}, &{}, {}, {}, {}, {}, {})",
                           access.site, access.provenance, access.destination(), access.address, access.size,
                           reads, writes(access.use));
    }

    Liveness liveness_{rewriting_.tree};
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    rewriting.plugins.push_back(make_private_plugin(rewriting));
    return std::make_unique<SharedMemory>(rewriting);
}

}  // namespace clarion::checks::uninit
