// A plug-in such as a profiler has: it counts what each site does in a buffer of its own, and needs no
// guards, provenance, shadows, votes or waiting. host.cpp is its other half.

#include "rewrite/plugin.hpp"

namespace {

using namespace clarion::rewrite;

class Counter : public Plugin {
public:
    explicit Counter(Rewriting& rewriting) : Plugin(rewriting) {
        rewriting.hidden.push_back({"__global uint*", "counts"});
    }

    std::string on_access(const Access& access) override {
        return add(access.site, std::to_string(access.size));
    }

    bool watches(const clang::Expr& operation) override {
        const auto* call = llvm::dyn_cast<clang::CallExpr>(&operation);
        return call != nullptr && call->getDirectCallee()->getName() == "mul24";
    }

    std::string on_builtin(const clang::CallExpr& call, std::span<const std::string> arguments) override {
        return add(site_of(call, "mul24"), arguments[0]);
    }

    std::optional<std::string> replace(const clang::Expr& expression, Body& body) override {
        const auto* operation = llvm::dyn_cast<clang::BinaryOperator>(&expression);
        if (operation == nullptr || operation->getOpcode() != clang::BO_Xor) return std::nullopt;
        Block block = body.open_block();
        const std::string left = body.hold(block, operation->getLHS());
        const std::string right = body.hold(block, operation->getRHS());
        block.run(add(site_of(*operation, "^"), left + " * " + right));
        return block.giving(left + " ^ " + right);
    }

private:
    std::string site_of(const clang::Expr& operation, const char* name) {
        return rewriting_.add_site(
            {.line = rewriting_.tree.line_of(operation.getExprLoc()), .builtin = name});
    }

    static std::string add(const std::string& site, const std::string& amount) {
        return fmt::format("atomic_add(&__clarion->counts[{}], {})", site, amount);
    }
};

std::unique_ptr<Plugin> make_counter(Rewriting& rewriting) {
    return std::make_unique<Counter>(rewriting);
}

}  // namespace

int main() {
    return serve(std::array{PluginMaker{"counter", make_counter}});
}
