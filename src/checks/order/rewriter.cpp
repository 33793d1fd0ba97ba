#include "checks/order/analysis.hpp"
#include "rewrite/plugin.hpp"

namespace clarion::checks::order {

namespace {

using namespace rewrite;

/// Has each access mark its argument's footprint.
class Marks : public Plugin {
public:
    explicit Marks(Rewriting& rewriting) : Plugin(rewriting) {
        rewriting.hidden.push_back({"__global uint*", "footprints"});
    }

    /// It is always true.
    std::string guard_pointer(const PointerAccess& access) override {
        if (!is_shared(access.space) || access.space == clang::LangAS::opencl_local) return {};
        const std::string& builtin = access.site.builtin;
        const bool is_dense = builtin != "async_work_group_strided_copy";
        return fmt::format("__CLARION_TOUCH({}, {}, {}, {}, {:d}, {})", access.provenance.text,
                           access.address, access.size,
                           static_cast<unsigned>(kind_of(builtin, access.site.writes)), is_dense,
                           access.by_whole_group ? "__CLARION_BY_GROUP" : "0");
    }

    bool watches(const clang::Expr& operation) override {
        const auto* call = llvm::dyn_cast<clang::CallExpr>(&operation);
        return call != nullptr && kind_of_image_call(*call);
    }

    /// Floating coordinates may be normalised or filtered, and further arguments name a level or a sample.
    std::string on_builtin(const clang::CallExpr& call, std::span<const std::string> arguments) override {
        const Kind kind = *kind_of_image_call(call);
        const unsigned position = call.getArg(1)->getType()->isSamplerT() ? 2 : 1;
        const clang::QualType type = call.getArg(position)->getType();
        const auto* vector = type->getAs<clang::VectorType>();
        std::string pixel = "0, 0, 0, 0";
        if (type->hasIntegerRepresentation() &&
            arguments.size() == position + (kind == Kind::write ? 2 : 1)) {
            // It may be a scalar, which the call widens.
            const std::string& at = arguments[position];
            pixel = vector == nullptr ? fmt::format("1, {}, 0, 0", at)
                    : vector->getNumElements() == 2
                        ? fmt::format("1, ((int2)({0})).x, ((int2)({0})).y, 0", at)
                        : fmt::format("1, ((int4)({0})).x, ((int4)({0})).y, ((int4)({0})).z", at);
        }
        return fmt::format("__CLARION_TOUCH_PIXEL({}, {}, {})", argument_behind(*call.getArg(0)),
                           static_cast<unsigned>(kind), pixel);
    }

    /// A helper learns which of the kernel's arguments each of its images is.
    std::vector<HiddenParameter> companions(const clang::FunctionDecl& function,
                                            const clang::CallExpr* call) override {
        std::vector<HiddenParameter> added;
        for (unsigned position = 0; !is_kernel(&function) && position < function.getNumParams(); ++position) {
            if (function.getParamDecl(position)->getType()->isImageType())
                added.push_back({"uint", "argument", static_cast<int>(position),
                                 call != nullptr ? argument_behind(*call->getArg(position)) : ""});
        }
        return added;
    }

    void on_kernel(const clang::FunctionDecl& kernel, KernelFacts& facts) override {
        std::vector<Site>& noted = facts.noted[noted_uses];
        for (ArgumentUse use : uses_of_parameters(kernel, rewriting_.tree)) {
            if (kernel.getParamDecl(static_cast<unsigned>(noted.size()))->getType()->isImageType())
                use.is_trackable &= !rewriting_.tree.may_be_called(kernel);
            noted.push_back({.constant = pack(use)});
        }
    }

private:
    /// A kernel that another may call does not know where its images stand in the launch.
    [[nodiscard]] std::string argument_behind(const clang::Expr& image) const {
        const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(image.IgnoreParenCasts());
        const auto* parameter =
            name != nullptr ? llvm::dyn_cast<clang::ParmVarDecl>(name->getDecl()) : nullptr;
        if (parameter == nullptr) return "__CLARION_NULL";
        const auto* function = llvm::cast<clang::FunctionDecl>(parameter->getDeclContext());
        const unsigned position = parameter->getFunctionScopeIndex();
        if (!is_kernel(function)) return fmt::format("__clarion_argument_{}", position);
        return rewriting_.tree.may_be_called(*function) ? "__CLARION_NULL" : std::to_string(position);
    }
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<Marks>(rewriting);
}

}  // namespace clarion::checks::order
