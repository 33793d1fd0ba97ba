#include "checks/images/access.hpp"
#include "rewrite/plugin.hpp"

namespace clarion::checks::images {

namespace {

using namespace rewrite;

class ImageGuards : public Plugin {
public:
    using Plugin::Plugin;

    std::vector<HiddenParameter> companions(const clang::FunctionDecl& function,
                                            const clang::CallExpr* call) override {
        std::vector<HiddenParameter> all = companions_of_samplers(function, call, rewriting_.tree);
        llvm::append_range(all,
                           companions_of_images(function, call, "uint4", "image", "__CLARION_ANY_IMAGE"));
        llvm::append_range(
            all, companions_of_images(function, call, "__global __clarion_image_uses*", "image_uses", "0"));
        return all;
    }

    bool watches(const clang::Expr& operation) override {
        return image_access_by(operation, rewriting_.tree).has_value();
    }

    /// The site has the coordinates' scalar as its type, and as its constant whether the image is read_write.
    std::string guard_builtin(const clang::CallExpr& call, std::span<const std::string> arguments) override {
        const ImageAccess access = *image_access_by(call, rewriting_.tree);
        const std::string site = rewriting_.add_site({.line = rewriting_.tree.line_of(call.getBeginLoc()),
                                                      .writes = access.writes,
                                                      .builtin = call.getDirectCallee()->getNameAsString(),
                                                      .type = access.scalar,
                                                      .constant = access.is_read_write ? 1 : 0});
        return fmt::format("__clarion_allows_pixel_{}(__clarion, {}, {}, __clarion_image_uses_{}, {})",
                           access.scalar, site, access.needs, access.image, access.operands(arguments));
    }

    void enter(const clang::FunctionDecl& function, const Copier& /*copier*/) override {
        // Only a kernel in another unit has to go by what the whole of this one does.
        if (rewriting_.tree.is_linked_later()) note_opaque_use(function, rewriting_.unit.opaque_access);
    }

    void on_kernel(const clang::FunctionDecl& kernel, KernelFacts& facts) override {
        note_opaque_use(kernel, facts.opaque_access);
    }

private:
    void note_opaque_use(const clang::FunctionDecl& function, std::string& first) const {
        walk_with_callees(function, [&](const clang::Stmt* statement) {
            const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
            if (!first.empty() || call == nullptr || !is_opaque_image_use(*call, rewriting_.tree)) return;
            const SourceLine line = rewriting_.tree.line_of(call->getBeginLoc());
            first = fmt::format("the image or sampler of {}() at line {}{}{}",
                                call->getDirectCallee()->getNameAsString(), line.number,
                                line.file.empty() ? "" : " of ", line.file);
        });
    }
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<ImageGuards>(rewriting);
}

}  // namespace clarion::checks::images
